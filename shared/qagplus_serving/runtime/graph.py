"""Writes ONNX graphs straight from a checkpoint's tensors.

A graph takes the token rows of several requests at once, with no padding. Each request has a lane. Matrix products
run over all rows together, with an int8 scale for each row, and attention runs inside each lane. So the weights are
read once a batch, and no number in one lane depends on another lane.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from qagplus_serving.runtime.rotation import BLOCK, HADAMARD, quantize_weight

LANES = 8
MAX_TOKENS = 3072
"""The longest text that a graph takes."""
PROBES = 8
"""How many chosen tokens a row can ask the log-probability of."""
_CANDIDATES = 24
_OPSET = 23
_INLINE_BYTES = 20_000
_PAGE = 65_536


class Graph:
    """Values are named by strings; an operator's other inputs become constants."""

    def __init__(self, path: Path, precision: str, lanes: int = LANES) -> None:
        self._path, self._precision, self._lanes = path, precision, lanes
        self._proto = onnx.GraphProto(name=path.stem)
        self._weights = path.with_suffix(".weights")
        self._weights.touch()
        self._small: dict[tuple[Any, ...], str] = {}
        self._sizes = self._padding = self._row_count = ""

    def input(self, name: str, dtype: type, *shape: int | str) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._proto.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def lane_inputs(self, name: str, dtype: type, *shape: int | str) -> list[str]:
        """One input a lane. An idle lane gets zeros, with `past` dimensions of 0 and other named ones of 1."""
        return [
            self.input(
                f"{name}@{lane}", dtype, *(f"{size}@{lane}" if isinstance(size, str) else size for size in shape)
            )
            for lane in range(self._lanes)
        ]

    def output(self, name: str, value: str) -> None:
        self._proto.node.append(helper.make_node("Identity", [value], [name]))
        self._proto.output.append(helper.make_empty_tensor_value_info(name))

    def constant(self, value: Any) -> str:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        name = f"c{len(self._proto.initializer)}"
        if array.nbytes <= _INLINE_BYTES:
            known = self._small.setdefault((array.dtype, array.shape, array.tobytes()), name)
            if known == name:
                self._proto.initializer.append(numpy_helper.from_array(array, name))
            return known
        # Straight to disk, so that an export holds one tensor at a time.
        with self._weights.open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            place = {"location": self._weights.name, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        tensor = self._proto.initializer.add(name=name, dims=array.shape, data_location=onnx.TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        return name

    def ops(self, kind: str, outputs: int, *inputs: Any, **attributes: Any) -> list[str]:
        sources = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        names = [f"v{len(self._proto.node)}.{index}" for index in range(outputs)]
        self._proto.node.append(helper.make_node(kind, sources, names, **attributes))
        return names

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def embed(self, table: np.ndarray, tokens: str) -> str:
        stored = table.astype(np.float16) if self._precision == "int8" else table
        return self.op("Cast", self.op("Gather", stored, tokens), to=onnx.TensorProto.FLOAT)

    def norm(self, rows: str, gain: np.ndarray, epsilon: float) -> str:
        return self.op("RMSNormalization", rows, gain, epsilon=epsilon)

    def linear(self, rows: str, *weights: np.ndarray) -> list[str]:
        """`rows @ weight.T` for each weight. The rows are quantised once for all of them."""
        if self._precision != "int8":
            return [self.op("MatMul", rows, weight.T) for weight in weights]
        rotated = self.op("MatMul", self.op("Reshape", rows, [-1, BLOCK]), HADAMARD)
        rotated = self.op("Reshape", rotated, [-1, weights[0].shape[1]])
        lowest = self.op("Neg", self.op("ReduceMin", rotated, [1]))
        peak = self.op("Max", self.op("ReduceMax", rotated, [1]), lowest, 1e-12)
        row_scale = self.op("Div", peak, 127.0)
        zero = np.uint8(128)
        scales = self.op("Reshape", row_scale, [-1])
        quantized = self.op(
            "QuantizeLinear", rotated, scales, self.op("Expand", zero, self.op("Shape", scales)), axis=0
        )
        products = [
            self.op("MatMulIntegerToFloat", quantized, values.T, 1.0, scale, zero, domain="com.microsoft")
            for values, scale in map(quantize_weight, weights)
        ]
        return [self.op("Mul", product, row_scale) for product in products]

    def pad(self, rows: str) -> str:
        """Adds the one row that each idle lane needs."""
        if not self._sizes:
            self._sizes = self.input("lane_rows", np.int64, self._lanes)
            self._row_count = self.op("Shape", rows, end=1)
            idle = self.op("Sub", self.op("ReduceSum", self._sizes), self._row_count)
            self._padding = self.op("Concat", [0], idle, axis=0)
        return self.op("Pad", rows, self._padding, "", [0])

    def unpad(self, rows: str) -> str:
        return self.op("Slice", rows, [0], self._row_count)

    def split(self, padded: str, axis: int = 0, entries_per_row: int = 1) -> list[str]:
        sizes = self._sizes if entries_per_row == 1 else self.op("Mul", self._sizes, entries_per_row)
        return self.ops("Split", self._lanes, padded, sizes, axis=axis)

    def attention(
        self,
        projected: Sequence[str],
        biases: list[str],
        heads: tuple[int, int, int],
        scale: float,
        cache: str | None = None,
        row_axis: int = 1,
    ) -> str:
        """Self-attention in each lane, over queries, keys and values; `heads` is (query heads, key heads, size).

        With `row_axis` 1 a lane is one sequence; with 0, each of its rows is the next token of a sequence of its own.
        Query heads that share a key head go in as further rows, so that the cache is read once for them all. So query
        head `n` must belong to key head `n % key heads`, and the biases must repeat each row that often.
        """
        query_heads, key_heads, size = heads
        settings = {"q_num_heads": key_heads, "kv_num_heads": key_heads, "scale": scale}
        shape = [1, -1, key_heads * size] if row_axis else [-1, 1, key_heads * size]
        sources = [
            self.split(self.op("Reshape", self.pad(rows), shape), row_axis, count // key_heads)
            for rows, count in zip(projected, (query_heads, key_heads, key_heads), strict=True)
        ]
        sources.append(biases)
        caches = [f"{cache}.keys", f"{cache}.values"] if cache else []
        sequences = 1 if row_axis else "rows"
        sources += [self.lane_inputs(name, np.float32, sequences, key_heads, "past", size) for name in caches]
        attended = []
        for lane, inputs in enumerate(zip(*sources, strict=True)):
            attended.append(self.op("Attention", *inputs, **settings))
            # Named in place, since `output` would copy the whole cache.
            present = [f"next.{name}@{lane}" for name in caches]
            self._proto.node[-1].output.extend(present)
            self._proto.output.extend(map(helper.make_empty_tensor_value_info, present))
        return self.unpad(self.op("Reshape", self.op("Concat", *attended, axis=row_axis), [-1, query_heads * size]))

    def predict(self, hidden: str, gain: np.ndarray, epsilon: float, head: np.ndarray) -> None:
        """For the rows marked `wanted`: the likeliest next tokens, and the `probes`' log-probabilities."""
        wanted = self.op("Reshape", self.op("NonZero", self.input("wanted", np.bool_, "rows")), [-1])
        (logits,) = self.linear(self.norm(self.op("Gather", hidden, wanted), gain, epsilon), head)
        scores = self.op("LogSoftmax", logits, axis=-1)
        best_scores, best = self.ops("TopK", 2, scores, [_CANDIDATES])
        probes = self.op("Gather", self.input("probes", np.int64, "rows", PROBES), wanted)
        self.output("best", best)
        self.output("best_scores", best_scores)
        self.output("probed", self.op("GatherElements", scores, probes, axis=1))

    def save(self) -> None:
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid("com.microsoft", 1)]
        self._path.write_bytes(helper.make_model(self._proto, opset_imports=opsets, ir_version=11).SerializeToString())
