"""The ONNX graph of a GPT-2 model, in the form that TextTree runs, and its table of token vectors."""

from pathlib import Path

import numpy as np

from qagplus.errors import InvalidInputError
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_serving.runtime.graph import Graph

TOKEN_VECTORS = "token-vectors.npy"


class _LayerNormGraph(Graph):
    def norm(self, rows: str, gain: np.ndarray, epsilon: float) -> str:
        """`gain` has a second row, the bias."""
        return self.op("LayerNormalization", rows, *gain, epsilon=epsilon)


def export_gpt2(checkpoint: Checkpoint, adapter: dict[str, np.ndarray], folder: Path, precision: str) -> None:
    config = checkpoint.config
    if config["model_type"] != "gpt2" or config.get("activation_function", "gelu_new") != "gelu_new":
        raise InvalidInputError("The paper recipe's model must be a GPT-2 model")
    size, epsilon = config["n_embd"] // config["n_head"], config["layer_norm_epsilon"]
    heads = config["n_head"], config["n_head"], size
    prefix = "" if "wte.weight" in checkpoint else "transformer."
    graph = _LayerNormGraph(folder / "decoder.onnx", precision)

    def weight_and_bias(name: str) -> tuple[np.ndarray, np.ndarray]:
        return checkpoint[f"{prefix}{name}.weight"], checkpoint[f"{prefix}{name}.bias"]

    def norm(rows: str, name: str) -> str:
        return graph.norm(rows, np.stack(weight_and_bias(name)), epsilon)

    def linear(rows: str, name: str) -> str:
        weight, bias = weight_and_bias(name)
        return graph.op("Add", *graph.linear(rows, weight.T), bias)

    table = checkpoint[f"{prefix}wte.weight"]
    np.save(folder / TOKEN_VECTORS, table)
    tokens = graph.embed(table, graph.input("tokens", np.int64, "rows"))
    positions = graph.embed(checkpoint[f"{prefix}wpe.weight"], graph.input("positions", np.int64, "rows"))
    hidden = graph.op("Add", tokens, positions)
    masks = graph.lane_inputs("mask", np.float32, "rows", "seen")
    for index in range(config["n_layer"]):
        layer = f"h.{index}"
        projected = linear(norm(hidden, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        parts = graph.ops("Split", 3, projected, axis=1, num_outputs=3)
        rows = graph.attention(parts, masks, heads, size**-0.5, cache=f"cache{index}")
        hidden = graph.op("Add", hidden, linear(rows, f"{layer}.attn.c_proj"))
        rows = graph.op("Gelu", linear(norm(hidden, f"{layer}.ln_2"), f"{layer}.mlp.c_fc"), approximate="tanh")
        hidden = graph.op("Add", hidden, linear(rows, f"{layer}.mlp.c_proj"))
    graph.predict(hidden, np.stack(weight_and_bias("ln_f")), epsilon, table)
    graph.save()
