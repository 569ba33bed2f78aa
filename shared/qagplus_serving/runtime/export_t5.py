"""The ONNX graphs of a Flan-T5 model.

An adapter stays beside the weights, switched on row by row, so that one copy serves with it and without it.
"""

from pathlib import Path

import numpy as np
from tqdm import trange

from qagplus.errors import InvalidInputError
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_serving.runtime.graph import Graph

_FARTHEST = 128
"""T5 treats all greater distances alike."""


def export_t5(checkpoint: Checkpoint, adapter: dict[str, np.ndarray], folder: Path, precision: str) -> None:
    encoder = T5Graph(checkpoint, adapter, folder / "encoder.onnx", precision)
    hidden = encoder.encode(checkpoint.config["num_layers"])
    encoder.output("states", encoder.norm(hidden, checkpoint["encoder.final_layer_norm.weight"], encoder.epsilon))
    encoder.save()
    decoder = T5Graph(checkpoint, adapter, folder / "decoder.onnx", precision)
    decoder.decode()
    decoder.save()


class T5Graph(Graph):
    def __init__(self, checkpoint: Checkpoint, adapter: dict[str, np.ndarray], path: Path, precision: str) -> None:
        config = checkpoint.config
        if config.get("feed_forward_proj") != "gated-gelu":
            raise InvalidInputError("This model must be a Flan-T5 checkpoint")
        super().__init__(path, precision)
        self._checkpoint, self._adapter = checkpoint, adapter
        self._heads = (config["num_heads"], config["num_heads"], config["d_kv"])
        self._adapted = self.input("adapted", np.float32, "rows", 1) if adapter else ""
        self._embedded = self.embed(checkpoint["shared.weight"], self.input("tokens", np.int64, "rows"))
        self.epsilon: float = config["layer_norm_epsilon"]

    def encode(self, layers: int) -> str:
        hidden, biases = self._embedded, self._position_biases("encoder")
        for index in trange(layers, desc="Exporting an encoder", unit="layer", disable=None):
            hidden = self._self_attention(hidden, f"encoder.block.{index}.layer.0", biases)
            hidden = self._feed_forward(hidden, f"encoder.block.{index}.layer.1")
        return hidden

    def decode(self) -> None:
        """One step of each sequence. `steering` is added to the token's embedding."""
        width = self._checkpoint.config["d_model"]
        hidden = self.op("Add", self._embedded, self.input("steering", np.float32, "rows", width))
        biases = self._position_biases("decoder")
        memories = self.lane_inputs("memory", np.float32, "rows", "source", width)
        masks = self.lane_inputs("memory_mask", np.float32, "rows", 1, "source")
        layers = self._checkpoint.config["num_decoder_layers"]
        for index in trange(layers, desc="Exporting a decoder", unit="layer", disable=None):
            layer = f"decoder.block.{index}.layer"
            hidden = self._self_attention(hidden, f"{layer}.0", biases, cache=f"cache{index}")
            hidden = self._cross_attention(hidden, f"{layer}.1", memories, masks)
            hidden = self._feed_forward(hidden, f"{layer}.2")
        # Flan-T5's output layer is not tied to its embeddings, whatever its configuration says.
        gain, head = self._checkpoint["decoder.final_layer_norm.weight"], self._checkpoint["lm_head.weight"]
        self.predict(hidden, gain, self.epsilon, head)

    def _project(self, rows: str, *names: str) -> list[str]:
        results = self.linear(rows, *(self._checkpoint[f"{name}.weight"] for name in names))
        for index, name in enumerate(names):
            if f"{name}.lora_a" in self._adapter:
                low = self.op("Mul", self.op("MatMul", rows, self._adapter[f"{name}.lora_a"].T), self._adapted)
                results[index] = self.op(
                    "Add", results[index], self.op("MatMul", low, self._adapter[f"{name}.lora_b"].T)
                )
        return results

    def _normed(self, hidden: str, layer: str) -> str:
        return self.norm(hidden, self._checkpoint[f"{layer}.layer_norm.weight"], self.epsilon)

    def _self_attention(self, hidden: str, layer: str, biases: list[str], cache: str | None = None) -> str:
        projected = self._project(self._normed(hidden, layer), *(f"{layer}.SelfAttention.{part}" for part in "qkv"))
        rows = self.attention(projected, biases, self._heads, 1.0, cache, row_axis=0 if cache else 1)
        return self.op("Add", hidden, *self._project(rows, f"{layer}.SelfAttention.o"))

    def _cross_attention(self, hidden: str, layer: str, memories: list[str], masks: list[str]) -> str:
        """Folds the key and value projections into the query's side: a source token then needs no cache."""
        heads, _, size = self._heads
        keys, values = (
            self._checkpoint[f"{layer}.EncDecAttention.{part}.weight"].reshape(heads, size, -1) for part in "kv"
        )

        def by_head(rows: str, weight: np.ndarray) -> str:
            product = self.op("MatMul", self.op("Transpose", rows, perm=[1, 0, 2]), weight)
            return self.op("Transpose", product, perm=[1, 0, 2])

        (queries,) = self._project(self._normed(hidden, layer), f"{layer}.EncDecAttention.q")
        folded = by_head(self.op("Reshape", self.pad(queries), [-1, heads, size]), keys)
        attended = []
        for query, memory, mask in zip(self.split(folded), memories, masks, strict=True):
            # ONNX Runtime copies a product's second factor at every run, so the small one goes there.
            scores = self.op("FusedMatMul", memory, query, transB=1, domain="com.microsoft")
            scores = self.op("Transpose", scores, perm=[0, 2, 1])
            attended.append(self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask)), memory))
        rows = by_head(self.op("Concat", *attended, axis=0), values.transpose(0, 2, 1))
        rows = self.unpad(self.op("Reshape", rows, [-1, heads * size]))
        return self.op("Add", hidden, *self._project(rows, f"{layer}.EncDecAttention.o"))

    def _feed_forward(self, hidden: str, layer: str) -> str:
        dense = f"{layer}.DenseReluDense"
        gate, up = self._project(self._normed(hidden, layer), f"{dense}.wi_0", f"{dense}.wi_1")
        rows = self.op("Mul", self.op("FastGelu", gate, domain="com.microsoft"), up)
        return self.op("Add", hidden, *self._project(rows, f"{dense}.wo"))

    def _position_biases(self, stack: str) -> list[str]:
        """From each lane's `distances`: a key's position less the query's."""
        table = self._checkpoint[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        by_distance = self.constant(table[_buckets(len(table), both_ways=stack == "encoder")].T[None])
        return [
            self.op(
                "Gather", by_distance, self.op("Add", self.op("Clip", lane, -_FARTHEST, _FARTHEST), _FARTHEST), axis=2
            )
            for lane in self.lane_inputs("distances", np.int64, "queries", "seen")
        ]


def _buckets(count: int, both_ways: bool) -> np.ndarray:
    """T5's bucket for each distance: exact when near, logarithmic when far."""
    distance = np.arange(-_FARTHEST, _FARTHEST + 1)
    count //= 2 if both_ways else 1
    apart, exact = np.abs(distance) if both_ways else np.maximum(-distance, 0), count // 2
    far = exact + (np.log2(np.maximum(apart, 1) / exact) / np.log2(_FARTHEST / exact) * (count - exact)).astype(int)
    return np.where(apart < exact, apart, np.minimum(far, count - 1)) + (distance > 0) * count * both_ways
