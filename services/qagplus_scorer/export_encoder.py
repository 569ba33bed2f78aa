"""The ONNX graph of a multiple-choice encoder: one option's tokens in, its score out.

A run holds one sequence, which is long enough to keep the processor busy, so nothing is padded or shared.
"""

import math
import shutil
from pathlib import Path

import numpy as np
from tqdm import trange

from qagplus.errors import InvalidInputError
from qagplus_scorer.architectures import layout_of
from qagplus_scorer.framing import first_position, most_tokens
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_serving.runtime.graph import Graph
from qagplus_serving.runtime.rotation import BLOCK

GRAPH = "chooser.onnx"
_HEAD_SEED = 0


def export_encoder(checkpoint: Checkpoint, folder: Path, precision: str) -> None:
    graph = _EncoderGraph(checkpoint, folder / GRAPH, precision)
    graph.output("score", graph.head(graph.encode()))
    graph.save()
    shutil.copyfile(checkpoint.file("config.json"), folder / "config.json")


class _EncoderGraph(Graph):
    def __init__(self, checkpoint: Checkpoint, path: Path, precision: str) -> None:
        self._checkpoint, self._config = checkpoint, checkpoint.config
        self._layout = layout_of(checkpoint.config)
        super().__init__(path, precision)
        self._heads, self._width = self._config["num_attention_heads"], self._config["hidden_size"]
        self._tokens = self.input("tokens", np.int64, "rows")
        self._segments = self.input("segments", np.int64, "rows")
        self._positions = self.input("positions", np.int64, "rows")

    def encode(self) -> str:
        hidden, layout = self._embedded(), self._layout
        distances = self._distances() if layout.relative else None
        for index in trange(self._config["num_hidden_layers"], desc="Exporting an encoder", unit="layer", disable=None):
            layer = layout.layer.format(index)
            attended = self._attended(hidden, [f"{layer}.{name}" for name in layout.projections], distances)
            hidden = self._added(hidden, attended, *(f"{layer}.{name}" for name in layout.after_attention))
            (inner,) = self._dense(hidden, f"{layer}.{layout.widening}")
            inner = self.op("Gelu", inner, approximate="none" if self._config["hidden_act"] == "gelu" else "tanh")
            hidden = self._added(hidden, inner, *(f"{layer}.{name}" for name in layout.after_widening))
        return hidden

    def head(self, hidden: str) -> str:
        """Layers that the checkpoint lacks are drawn as transformers draws them, from a fixed seed."""
        random = np.random.default_rng(_HEAD_SEED)

        def layer(rows: str, name: str, outputs: int) -> str:
            if self._stored(f"{name}.weight") and len(weight := self._tensor(f"{name}.weight")) == outputs:
                return self.op("Add", self.op("MatMul", rows, weight.T), self._tensor(f"{name}.bias"))
            return self.op("MatMul", rows, random.normal(0, 0.02, (self._width, outputs)).astype(np.float32))

        pooled = layer(self.op("Gather", hidden, [0]), self._layout.pooler, self._width)
        return layer(self.op(self._layout.pooler_activation, pooled), "classifier", 1)

    def _stored(self, name: str) -> str | None:
        """A checkpoint with a head prefixes the rest, and early ones call a norm's tensors gamma and beta."""
        early = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        spellings = (prefix + each for prefix in (f"{self._layout.prefix}.", "") for each in (name, early))
        return next((each for each in spellings if each in self._checkpoint), None)

    def _tensor(self, name: str) -> np.ndarray:
        if not (stored := self._stored(name)):
            raise InvalidInputError(f"The model's weights are incomplete: {name} is missing")
        return self._checkpoint[stored]

    def _dense(self, rows: str, *names: str) -> list[str]:
        weights = [self._tensor(f"{name}.weight") for name in names]
        if weights[0].shape[1] % BLOCK:
            products = [self.op("MatMul", rows, weight.T) for weight in weights]
        else:
            products = self.linear(rows, *weights)
        return [self.op("Add", each, self._tensor(f"{name}.bias")) for each, name in zip(products, names, strict=True)]

    def _normed(self, rows: str, name: str) -> str:
        gain, bias = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
        return self.op("LayerNormalization", rows, gain, bias, epsilon=float(self._config["layer_norm_eps"]))

    def _added(self, hidden: str, rows: str, dense: str, norm: str) -> str:
        return self._normed(self.op("Add", hidden, *self._dense(rows, dense)), norm)

    def _embedded(self) -> str:
        rows = self.embed(self._tensor("embeddings.word_embeddings.weight"), self._tokens)
        if not self._layout.relative:
            table = self._tensor("embeddings.position_embeddings.weight")[first_position(self._config) :]
            rows = self.op("Add", rows, self.op("Gather", table, self._positions))
        if self._config["type_vocab_size"]:
            table = self._tensor("embeddings.token_type_embeddings.weight")
            rows = self.op("Add", rows, self.op("Gather", table, self.op("Min", self._segments, len(table) - 1)))
        rows = self._normed(rows, "embeddings.LayerNorm")
        projection = self._layout.embedding_projection
        return self._dense(rows, projection)[0] if self._stored(f"{projection}.weight") else rows

    def _attended(self, hidden: str, names: list[str], distances: tuple[np.ndarray, str] | None) -> str:
        size = self._width // self._heads
        queries, keys, values = (
            self.op("Transpose", self.op("Reshape", rows, [1, -1, self._heads, size]), perm=[0, 2, 1, 3])
            for rows in self._dense(hidden, *names)
        )
        scale, biases = 1 / math.sqrt(3 * size if distances else size), []
        if distances:
            vectors, rows = distances

            def by_distance(name: str) -> np.ndarray:
                projected = vectors @ self._tensor(f"{name}.weight").T + self._tensor(f"{name}.bias")
                return scale * projected.reshape(-1, self._heads, size).transpose(1, 2, 0)

            # DeBERTa also scores each query against a key for the distance, and each key against a query for it.
            forward = self.op("GatherElements", self.op("MatMul", queries, by_distance(names[1])), rows, axis=3)
            backward = self.op("MatMul", keys, by_distance(names[0]))
            backward = self.op("GatherElements", backward, self._transposed(rows), axis=3)
            biases = [self.op("Add", forward, self._transposed(backward))]
        attended = self.op("Attention", queries, keys, values, *biases, scale=scale)
        return self.op("Reshape", self.op("Transpose", attended, perm=[0, 2, 1, 3]), [-1, self._width])

    def _transposed(self, scores: str) -> str:
        return self.op("Transpose", scores, perm=[0, 1, 3, 2])

    def _distances(self) -> tuple[np.ndarray, str]:
        """DeBERTa's vectors for distances, and the one that each head, query and key takes."""
        vectors = self._tensor("encoder.rel_embeddings.weight")
        vectors = vectors - vectors.mean(1, keepdims=True)
        vectors /= np.sqrt(vectors.var(1, keepdims=True) + self._config["layer_norm_eps"])
        vectors = vectors * self._tensor("encoder.LayerNorm.weight") + self._tensor("encoder.LayerNorm.bias")
        most, exact = most_tokens(self._config), len(vectors) // 4
        distance = np.arange(-most, most)
        far = exact + np.ceil(np.log(np.maximum(abs(distance), 1) / exact) / np.log((most - 1) / exact) * (exact - 1))
        buckets = np.where(abs(distance) <= exact, distance, np.sign(distance) * far) + 2 * exact
        apart = self.op("Sub", self.op("Unsqueeze", self._positions, [1]), self._positions)
        rows = self.op("Gather", buckets.clip(0, len(vectors) - 1).astype(np.int64), self.op("Add", apart, most))
        return vectors, self.op("Expand", rows, [1, self._heads, 1, 1])
