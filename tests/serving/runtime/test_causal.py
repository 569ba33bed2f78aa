import asyncio

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from qagplus.errors import InvalidInputError
from qagplus_serving.runtime.causal import TRUNK, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Adapter, Checkpoint
from qagplus_serving.runtime.export_causal import HALVES, export_causal
from qagplus_serving.runtime.session import Hardware, LanedGraph
from tests.tiny import add_adapter

TRUNK_TOKENS = list(range(20, 220))
BRANCHES = [[5, 6, 7, 8], [300, 301, 302, 303]]
PROBE = 42


def graph_for(tiny, folder, precision):
    export_causal(Checkpoint(str(tiny.decoder)), Adapter(tiny.writer, "lora_a").weights(), folder, precision)
    return LanedGraph([folder / name for name in HALVES], Hardware("cpu", 2))


async def stepwise(graph, trunk):
    tree = TextTree(graph)
    await tree.extend([Row(TRUNK, token) for token in trunk])
    await tree.extend([Row((9,), 70), Row((9, 0), 71), Row((8,), 72)])
    tree.forget([(9,)])
    steps = zip(*BRANCHES, strict=True)
    rows = [[Row((branch,), token, True, (PROBE,)) for branch, token in enumerate(step)] for step in steps]
    return np.array([(await tree.extend(step))["probed"][:, 0] for step in rows]).T


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("int8", 0.25)])
def test_each_branch_matches_torch_on_its_own_text(tiny, tmp_path, precision, tolerance):
    model = add_adapter(AutoModelForCausalLM.from_pretrained(tiny.decoder), Adapter(tiny.writer, "lora_a").weights())
    with torch.no_grad():
        logits = model(torch.tensor([TRUNK_TOKENS + branch for branch in BRANCHES])).logits
    actual = asyncio.run(stepwise(graph_for(tiny, tmp_path, precision), TRUNK_TOKENS))
    np.testing.assert_allclose(actual, logits.log_softmax(-1)[:, -4:, PROBE], atol=tolerance)


def test_a_result_does_not_depend_on_what_shares_its_batch(tiny, tmp_path):
    graph, trunks = graph_for(tiny, tmp_path, "int8"), [TRUNK_TOKENS[:length] for length in range(1, 200, 19)]

    async def both():
        return [await stepwise(graph, trunk) for trunk in trunks], await asyncio.gather(
            *(stepwise(graph, t) for t in trunks)
        )

    np.testing.assert_array_equal(*asyncio.run(both()))


def test_the_lower_half_gives_the_middle_layer_and_shares_a_batch_with_whole_passes(tiny, tmp_path):
    graph, model = graph_for(tiny, tmp_path, "float32"), AutoModelForCausalLM.from_pretrained(tiny.decoder)
    with torch.no_grad():
        layers = model(torch.tensor([TRUNK_TOKENS + BRANCHES[0]]), output_hidden_states=True).hidden_states

    async def both():
        tree, rows = TextTree(graph), rows_of((0,), BRANCHES[0])
        await tree.extend(rows_of(TRUNK, TRUNK_TOKENS))
        alone = await tree.fork().extend(rows)
        return alone, *await asyncio.gather(tree.lower_half().extend(rows), tree.extend(rows))

    alone, half, whole = asyncio.run(both())
    assert list(half) == ["states"]
    np.testing.assert_allclose(half["states"], layers[len(layers) // 2][0, -4:], atol=1e-3)
    np.testing.assert_allclose(whole["best_scores"], alone["best_scores"], atol=1e-4)


def test_text_past_the_token_limit_is_refused_before_it_runs(tiny, tmp_path):
    with pytest.raises(InvalidInputError, match="tokens"):
        asyncio.run(TextTree(graph_for(tiny, tmp_path, "int8")).extend([Row(TRUNK, 5)] * 5000))
