import asyncio
import shutil

import numpy as np
import pytest
import torch
from transformers import T5ForConditionalGeneration

from qagplus.errors import InvalidInputError, QagError
from qagplus_serving.runtime.checkpoint import Adapter, Checkpoint
from qagplus_serving.runtime.export_t5 import export_t5
from qagplus_serving.runtime.session import Hardware
from qagplus_serving.runtime.t5 import END, START, T5
from tests.servers import example
from tests.tiny import add_adapter, build_t5

PROMPTS = ["Short.", example("archaeology")[:600], example("narrative")[:90]]
CHOICES = list(range(10, 18))


@pytest.fixture(scope="module")
def lora(tiny):
    weights = Adapter(tiny.generator, "lora_a").weights()
    return {name.removeprefix("backbone."): value for name, value in weights.items() if "lora" in name}


@pytest.fixture(scope="module")
def folders(tiny, lora, tmp_path_factory):
    folders = {precision: tmp_path_factory.mktemp(precision) for precision in ("float32", "int8")}
    for precision, folder in folders.items():
        export_t5(Checkpoint(str(tiny.t5)), lora, folder, precision)
        shutil.copy(tiny.t5 / "tokenizer.json", folder)
    return folders


def torch_scores(model, source, previous, steering=0):
    with torch.no_grad():
        embedded = model.shared(torch.tensor([previous])) + torch.as_tensor(steering)
        return model(torch.tensor([[*source, END]]), decoder_inputs_embeds=embedded).logits[0].log_softmax(-1).numpy()


@pytest.mark.parametrize("adapted", [False, True])
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("int8", 0.25)])
def test_first_token_matches_torch(tiny, lora, folders, precision, tolerance, adapted):
    t5 = T5(folders[precision], Hardware("cpu", 1))
    model = add_adapter(T5ForConditionalGeneration.from_pretrained(tiny.t5), lora if adapted else {})
    expected = [torch_scores(model, t5.vocabulary.encode(prompt), [START])[0, CHOICES] for prompt in PROMPTS]
    np.testing.assert_allclose(asyncio.run(t5.first_token_scores(PROMPTS, CHOICES, adapted)), expected, atol=tolerance)


def test_cached_decoding_matches_torch(tiny, lora, folders):
    t5 = T5(folders["float32"], Hardware("cpu", 1))
    model = add_adapter(T5ForConditionalGeneration.from_pretrained(tiny.t5), lora)
    steering = np.random.default_rng(0).standard_normal((len(PROMPTS), 64), np.float32)
    for prompt, steer, written in zip(
        PROMPTS, steering, asyncio.run(t5.write(PROMPTS, 40, True, steering)), strict=True
    ):
        tokens = written.tokens + [END] * written.finished
        scores = torch_scores(model, t5.vocabulary.encode(prompt), [START, *tokens[:-1]], steer)
        assert scores.argmax(-1).tolist() == tokens
        assert written.log_probability == pytest.approx(scores.max(-1).sum(), abs=1e-2)


def test_a_result_does_not_depend_on_what_shares_its_batch(tmp_path):
    """At the real width, where a float product may be summed in blocks whose size follows the batch's."""
    export_t5(Checkpoint(str(build_t5(tmp_path, width=1024))), {}, tmp_path, "int8")
    t5 = T5(tmp_path, Hardware("cpu", 2))

    async def both():
        alone = [await t5.write([prompt] * 9, 6) for prompt in PROMPTS]
        return alone, await asyncio.gather(*(t5.write([prompt] * 9, 6) for prompt in PROMPTS * 4))

    alone, shared = asyncio.run(both())
    assert shared == alone * 4


def test_text_past_the_token_limit_is_refused(folders):
    with pytest.raises(InvalidInputError, match="tokens"):
        asyncio.run(T5(folders["int8"], Hardware("cpu", 1)).write(["☃" * 2000], 1))


@pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="needs a machine without a GPU")
def test_cuda_never_falls_back_to_the_cpu(folders):
    with pytest.raises(QagError, match="CUDA is not available"):
        T5(folders["float32"], Hardware("cuda", 1))


def test_a_banned_token_is_never_written(folders):
    t5 = T5(folders["int8"], Hardware("cpu", 1))
    free = asyncio.run(t5.write(PROMPTS[:2], 6, True))
    favourite = free[0].tokens[0]
    barred, unchanged = asyncio.run(t5.write(PROMPTS[:2], 6, True, banned=np.array([[favourite], [-1]])))
    assert favourite not in barred.tokens
    assert unchanged == free[1]
