import asyncio
import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from qagplus.errors import InvalidInputError, QagError
from qagplus_scorer.chooser import Chooser
from qagplus_scorer.framing import Framer
from qagplus_scorer.preparation import exported_answerer
from qagplus_scorer.training.answerer import option_scores
from qagplus_serving.runtime.session import Hardware
from tests.scorer.encoders import KINDS, build_encoder
from tests.servers import example
from tests.tiny import ITEM, PARAGRAPH

QUESTION, OPTIONS = ITEM["question"], [ITEM["key"], *ITEM["wrong"]]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QAGPLUS_CACHE", str(tmp_path / "cache"))


def chooser(folder, exported_for="cpu"):
    return Chooser(exported_answerer(str(folder), exported_for).folder, Hardware("cpu", 1))


def picked(folder, exported_for="cpu"):
    return asyncio.run(chooser(folder, exported_for).pick(PARAGRAPH, QUESTION, OPTIONS))[0]


def reference_scores(folder):
    """From transformers' own model and the tokenizer's own pairs, with none of our code."""
    model = transformers.AutoModelForMultipleChoice.from_pretrained(folder).eval()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    pairs = [tokenizer.encode(PARAGRAPH, f"{QUESTION} {option}") for option in OPTIONS]
    with torch.no_grad():
        outputs = [model(torch.tensor([[p.ids]]), token_type_ids=torch.tensor([[p.type_ids]])) for p in pairs]
    return torch.cat([each.logits[0] for each in outputs])


@pytest.mark.parametrize("kind", KINDS)
def test_serving_and_training_agree_with_transformers(kind, tmp_path):
    folder = build_encoder(kind, tmp_path / kind, spread=0.2)
    scores = reference_scores(folder)
    expected = scores.log_softmax(0).numpy()
    assert np.ptp(expected) > 0.1
    np.testing.assert_allclose(np.log(picked(folder, "cuda")), expected, atol=1e-4)
    np.testing.assert_allclose(np.log(picked(folder, "cpu")), expected, atol=0.08)
    model = transformers.AutoModelForMultipleChoice.from_pretrained(folder).eval()
    framer = Framer(folder / "tokenizer.json", model.config.to_dict())
    batch = [framer.frame(example("narrative"), "Who?", ["A", "B"]), framer.frame(PARAGRAPH, QUESTION, OPTIONS)]
    torch.testing.assert_close(option_scores(model, batch)[1], scores, atol=0.08, rtol=0)


@pytest.mark.parametrize("kind", KINDS)
def test_an_untuned_model_gets_the_same_head_every_time(kind, tmp_path):
    first, second = (build_encoder(kind, tmp_path / name, transformers.AutoModel) for name in "ab")
    assert picked(first) == picked(second)
    assert len(set(picked(first))) == len(OPTIONS)


def test_a_result_does_not_depend_on_other_requests_or_on_the_order_of_options(tmp_path):
    model = chooser(build_encoder("deberta-v2", tmp_path / "model"))

    async def run():
        alone, _ = await model.pick(PARAGRAPH, QUESTION, OPTIONS)
        others = [model.pick(example("narrative")[:size], "Who?", ["A", "B"]) for size in (0, 50, 900)]
        *_, (shared, _) = await asyncio.gather(*others, model.pick(PARAGRAPH, QUESTION, OPTIONS))
        assert shared == alone
        assert (await model.pick(PARAGRAPH, QUESTION, OPTIONS[::-1]))[0][::-1] == pytest.approx(alone)

    asyncio.run(run())


def test_norms_under_their_early_names_are_found(tmp_path):
    folder = build_encoder("bert", tmp_path / "new")
    early = shutil.copytree(folder, tmp_path / "early")
    weights = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): value
        for name, value in load_file(folder / "model.safetensors").items()
    }
    save_file(weights, early / "model.safetensors")
    assert picked(early) == picked(folder)


def test_a_model_without_safetensors_is_converted_or_the_extra_is_named(tmp_path, monkeypatch):
    folder = build_encoder("electra", tmp_path / "new", transformers.AutoModel)
    old = shutil.copytree(folder, tmp_path / "old", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(load_file(folder / "model.safetensors"), old / "pytorch_model.bin")
    (old / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    with monkeypatch.context() as patch:
        patch.setattr("qagplus_scorer.conversion.find_spec", lambda name: None)
        with pytest.raises(QagError, match=r"pip install \"\.\[train\]"):
            picked(old)
    assert picked(old) == picked(folder)
    assert exported_answerer(str(old), "cpu").backbone == str(old)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model_type": "gpt2"}, "must be Flan-T5, BERT"),
        ({"hidden_act": "relu"}, "hidden_act is relu"),
        ({"num_hidden_layers": 3}, "weights are incomplete"),
    ],
)
def test_a_model_that_would_be_served_wrongly_is_refused(change, cause, tmp_path):
    config = build_encoder("bert", tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(InvalidInputError, match=cause):
        picked(config.parent)
