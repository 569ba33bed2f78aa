"""ONNX Runtime sessions, and the lanes through which requests share one."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

from qagplus.errors import InvalidInputError, QagError
from qagplus_serving.batching import Batcher
from qagplus_serving.runtime.graph import MAX_TOKENS

Arrays = dict[str, np.ndarray]
_BATCH_TOKENS = 384


@dataclass(frozen=True)
class Hardware:
    device: str
    threads: int


def open_session(model: Path | bytes, hardware: Hardware) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = hardware.threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Our graphs leave nothing to fold or fuse, and looking for it would double the time to load.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    provider = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}[hardware.device]
    if hardware.device == "cuda":
        onnxruntime.preload_dlls()  # Finds CUDA and cuDNN where pip puts them.
    session = onnxruntime.InferenceSession(model, options, providers=[provider], enable_fallback=False)
    # Asked for a GPU that is not there, ONNX Runtime carries on with the CPU.
    if provider not in session.get_providers():
        raise QagError("CUDA is not available. --device cuda needs an NVIDIA GPU and driver, CUDA 13 and cuDNN 9")
    return session


def check_length(tokens: int) -> None:
    """Characters are limited earlier, but a rare one takes many tokens. Refused here, it cannot fail a shared batch."""
    if tokens > MAX_TOKENS:
        raise InvalidInputError(f"The text comes to {tokens:,} tokens, and the model reads at most {MAX_TOKENS:,}")


@dataclass
class Lane:
    """One request's part of a batch."""

    rows: Arrays
    """Inputs with one entry a token."""
    own: Arrays = field(default_factory=dict)
    """Inputs of the lane as a whole."""

    @property
    def size(self) -> int:
        return len(self.rows["tokens"])


class LanedGraph:
    """Runs lanes from any number of callers in shared batches.

    Of several stages, each reads the outputs of the one before. A lane leaves at the first that it has no cache for.
    """

    def __init__(self, stages: Sequence[Path], hardware: Hardware) -> None:
        with ThreadPoolExecutor(hardware.threads) as loaders:
            self._stages = list(loaders.map(partial(_Stage, hardware=hardware), stages))
        self._batcher = Batcher(self._run_batch, self._stages[0].lanes, _BATCH_TOKENS)

    def empty_cache(self, sequences: int, stages: int | None = None) -> Arrays:
        caches = (entry for stage in self._stages[:stages] for entry in stage.empty_cache.items())
        return {name: value.repeat(sequences, 0) for name, value in caches}

    async def run(self, lane: Lane) -> tuple[Arrays, Arrays]:
        """The outputs for the lane's rows (its `wanted` rows, if its last stage predicts), and its next cache."""
        return await self._batcher.submit(lane, lane.size)

    def _run_batch(self, lanes: list[Lane]) -> list[tuple[Arrays, Arrays]]:
        results: list[tuple[Arrays, Arrays]] = [({}, {}) for _ in lanes]
        for stage in self._stages:
            going = [index for index, lane in enumerate(lanes) if stage.empty_cache.keys() <= lane.own.keys()]
            inputs = [Lane(lanes[index].rows | results[index][0], lanes[index].own) for index in going]
            for index, (rows, cache) in zip(going, stage.run(inputs) if going else [], strict=True):
                results[index] = rows, results[index][1] | cache
        return results


class _Stage:
    def __init__(self, path: Path, hardware: Hardware) -> None:
        self._session = open_session(path, hardware)
        inputs = self._session.get_inputs()
        (self.lanes,) = next(each.shape for each in inputs if each.name == "lane_rows")
        self._row_inputs = [each.name for each in inputs if each.shape[0] == "rows"]
        self._outputs = [each.name for each in self._session.get_outputs()]
        self._idle = {
            each.name: np.zeros(
                [size if isinstance(size, int) else int(not size.startswith("past")) for size in each.shape],
                np.int64 if each.type == "tensor(int64)" else np.float32,
            )
            for each in inputs
            if "@" in each.name
        }
        first_lane = {name.removesuffix("@0"): value for name, value in self._idle.items() if name.endswith("@0")}
        self._own_inputs = list(first_lane)
        self.empty_cache = {name: value for name, value in first_lane.items() if name.startswith("cache")}

    def run(self, lanes: list[Lane]) -> list[tuple[Arrays, Arrays]]:
        feed = self._idle | {name: np.concatenate([lane.rows[name] for lane in lanes]) for name in self._row_inputs}
        feed |= {f"{name}@{index}": lane.own[name] for index, lane in enumerate(lanes) for name in self._own_inputs}
        feed["lane_rows"] = np.array([lane.size for lane in lanes] + [1] * (self.lanes - len(lanes)))
        ends = np.cumsum([lane.rows["wanted"].sum() if "wanted" in feed else lane.size for lane in lanes])
        results: list[tuple[Arrays, Arrays]] = [({}, {}) for _ in lanes]
        for output, value in zip(self._outputs, self._session.run(self._outputs, feed), strict=True):
            name, _, index = output.removeprefix("next.").partition("@")
            if not index:
                for (rows, _), part in zip(results, np.split(value, ends[:-1]), strict=True):
                    rows[name] = part
            elif int(index) < len(lanes):
                results[int(index)][1][name] = value
        return results
