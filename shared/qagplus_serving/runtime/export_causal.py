"""The ONNX graphs of a Llama-style decoder (SmolLM2, SmolLM3), with its adapter merged in."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from qagplus.errors import InvalidInputError
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_serving.runtime.graph import MAX_TOKENS, Graph

WRITER_LANES = 16
"""A step reads all the weights for a few rows of each request, so many requests must share it."""
HALVES = ("lower.onnx", "upper.onnx")
"""Two graphs, so that what needs only the middle layer's `states` costs half."""


def frozen_layers(layers: int) -> int:
    """Adapters leave the lower half alone, so it needs no backward pass and its `states` are the same under all."""
    return layers // 2


def export_causal(checkpoint: Checkpoint, adapter: dict[str, np.ndarray], folder: Path, precision: str) -> None:
    config = checkpoint.config
    rope = config.get("rope_parameters") or {
        "rope_theta": config.get("rope_theta"),
        **(config.get("rope_scaling") or {}),
    }
    if config["model_type"] not in ("llama", "smollm3") or rope.get("rope_type", "default") != "default":
        raise InvalidInputError("The writer's backbone must be a SmolLM3 or Llama model without rotary scaling")
    size = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    heads, epsilon = (config["num_attention_heads"], config["num_key_value_heads"], size), config["rms_norm_eps"]

    def weight(name: str) -> np.ndarray:
        base = checkpoint[f"{name}.weight"]
        return base + adapter[f"{name}.lora_b"] @ adapter[f"{name}.lora_a"] if f"{name}.lora_a" in adapter else base

    interleaved = np.arange(heads[0] * size).reshape(heads[1], -1, size).swapaxes(0, 1).ravel()
    angles = np.outer(np.arange(MAX_TOKENS), rope["rope_theta"] ** (-np.arange(0, size, 2) / size))

    def through(graph: Graph, hidden: str, layers: range) -> str:
        positions = graph.op("Unsqueeze", graph.input("positions", np.int64, "rows"), [0])
        waves = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
        masks = [
            graph.op(
                "Flatten", graph.op("Tile", graph.op("Unsqueeze", mask, [1]), [1, heads[0] // heads[1], 1]), axis=2
            )
            for mask in graph.lane_inputs("mask", np.float32, "rows", "seen")
        ]

        def rotary(rows: str, count: int) -> str:
            turned = graph.op("RotaryEmbedding", graph.op("Unsqueeze", rows, [0]), *waves, positions, num_heads=count)
            return graph.op("Squeeze", turned, [0])

        for index in tqdm(layers, desc="Exporting half of the writer", unit="layer", disable=None):
            layer = f"model.layers.{index}"
            rows = graph.norm(hidden, weight(f"{layer}.input_layernorm"), epsilon)
            query, key, value, output = (weight(f"{layer}.self_attn.{part}_proj") for part in "qkvo")
            queries, keys, values = graph.linear(rows, query[interleaved], key, value)
            if "no_rope_layers" not in config or config["no_rope_layers"][index]:
                queries, keys = rotary(queries, heads[0]), rotary(keys, heads[1])
            rows = graph.attention([queries, keys, values], masks, heads, size**-0.5, cache=f"cache{index}")
            hidden = graph.op("Add", hidden, *graph.linear(rows, output[:, interleaved]))
            rows = graph.norm(hidden, weight(f"{layer}.post_attention_layernorm"), epsilon)
            gate, up = graph.linear(rows, weight(f"{layer}.mlp.gate_proj"), weight(f"{layer}.mlp.up_proj"))
            rows = graph.op("Mul", graph.op("QuickGelu", gate, alpha=1.0, domain="com.microsoft"), up)
            hidden = graph.op("Add", hidden, *graph.linear(rows, weight(f"{layer}.mlp.down_proj")))
        return hidden

    lower, upper = (Graph(folder / name, precision, WRITER_LANES) for name in HALVES)
    middle = frozen_layers(config["num_hidden_layers"])
    hidden = lower.embed(weight("model.embed_tokens"), lower.input("tokens", np.int64, "rows"))
    lower.output("states", through(lower, hidden, range(middle)))
    lower.save()
    hidden = upper.input("states", np.float32, "rows", config["hidden_size"])
    head = weight("lm_head" if "lm_head.weight" in checkpoint else "model.embed_tokens")
    upper.predict(
        through(upper, hidden, range(middle, config["num_hidden_layers"])), weight("model.norm"), epsilon, head
    )
    upper.save()
