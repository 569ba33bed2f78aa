"""A peer is fair only if it computes what we do. The other two engines are installed by `make bench` alone."""

import asyncio
import shutil

import numpy as np
import pytest

from qagplus_bench.engines import Models, open_t5, open_writer
from qagplus_serving.runtime.checkpoint import Adapter, Checkpoint
from qagplus_serving.runtime.export_t5 import export_t5
from qagplus_serving.runtime.session import Hardware
from qagplus_serving.runtime.t5 import T5
from tests.serving.runtime.test_causal import TRUNK_TOKENS, graph_for, stepwise
from tests.serving.runtime.test_t5 import CHOICES, PROMPTS


@pytest.fixture
def models(tiny, tmp_path):
    return Models(Adapter(tiny.generator, "lora_a"), Adapter(tiny.writer, "lora_a"), tmp_path, 1)


def test_the_writer_on_transformers_gives_our_scores(tiny, models, tmp_path):
    graphs = open_writer("transformers", models), graph_for(tiny, tmp_path, "float32")
    np.testing.assert_allclose(*(asyncio.run(stepwise(graph, TRUNK_TOKENS)) for graph in graphs), atol=1e-3)


def test_flan_t5_on_transformers_writes_and_scores_as_ours(tiny, models, tmp_path):
    lora = {name.removeprefix("backbone."): each for name, each in models.generator.weights().items() if "lora" in name}
    export_t5(Checkpoint(str(tiny.t5)), lora, tmp_path, "float32")
    shutil.copy(tiny.t5 / "tokenizer.json", tmp_path)

    async def both(t5):
        return await t5.write(PROMPTS, 20, True), await t5.first_token_scores(PROMPTS, CHOICES)

    theirs, their_scores = asyncio.run(both(open_t5("transformers", models)))
    ours, our_scores = asyncio.run(both(T5(tmp_path, Hardware("cpu", 1))))
    assert [(each.tokens, each.finished) for each in theirs] == [(each.tokens, each.finished) for each in ours]
    assert [each.log_probability for each in theirs] == pytest.approx([each.log_probability for each in ours], abs=0.01)
    np.testing.assert_allclose(their_scores, our_scores, atol=1e-3)
