"""llama.cpp: all callers in one batch, and a sequence for each branch in one key-value cache that shares prefixes."""

import ctypes
from dataclasses import dataclass

import llama_cpp as api
import numpy as np
from llama_cpp._ggml import libggml
from llama_cpp._logger import set_verbose

from qagplus_bench.engines import Models
from qagplus_bench.engines.common import predictions
from qagplus_serving.batching import Batcher
from qagplus_serving.runtime.export_causal import frozen_layers
from qagplus_serving.runtime.graph import LANES
from qagplus_serving.runtime.session import Arrays, Lane

_CONTEXT, _BATCH_TOKENS, _SEQUENCES = 12_288, 512, 256
libggml.ggml_get_name.restype = ctypes.c_char_p
libggml.ggml_get_data.restype = ctypes.POINTER(ctypes.c_float)


@dataclass(eq=False)
class _Sequence:
    """It stands in the cache array for each of its tokens, and is freed when the tree forgets the last."""

    number: int
    length: int
    freed: list[int]

    def __del__(self) -> None:
        self.freed.append(self.number)


class LlamaGraph:
    def __init__(self, models: Models, quantisation: str) -> None:
        set_verbose(False)
        api.llama_backend_init()
        path = models.converted / f"writer-{quantisation}.gguf"
        model = api.llama_model_load_from_file(bytes(path), api.llama_model_default_params())
        self._width = api.llama_model_n_embd(model)
        self._tokens = api.llama_vocab_n_tokens(api.llama_model_get_vocab(model))
        self._middle = f"l_out-{frozen_layers(api.llama_model_n_layer(model)) - 1}".encode()
        self._settings = settings = api.llama_context_default_params()
        settings.n_ctx, settings.n_seq_max, settings.kv_unified = _CONTEXT, _SEQUENCES, True
        settings.n_threads = settings.n_threads_batch = models.threads
        settings.cb_eval = api.ggml_backend_sched_eval_callback(self._watch)
        self._context = api.llama_init_from_model(model, settings)
        self._memory = api.llama_get_memory(self._context)
        self._batch = api.llama_batch_init(_BATCH_TOKENS, 0, _SEQUENCES)
        self._free, self._freed, self._states = list(range(_SEQUENCES)), list[int](), list[np.ndarray]()
        self._batcher = Batcher(self._run_batch, LANES, _BATCH_TOKENS)

    def empty_cache(self, sequences: int) -> Arrays:
        return {"cache": np.empty((1, 1, 0), object)}

    async def run(self, lane: Lane) -> tuple[Arrays, Arrays]:
        return await self._batcher.submit(lane, lane.size)

    def _watch(self, tensor: int, is_asking: bool, _: int) -> bool:
        """Keeps the middle layer's output, which the critic reads."""
        pointer = ctypes.c_void_p(tensor)
        if is_asking:
            return libggml.ggml_get_name(pointer) == self._middle
        values = np.ctypeslib.as_array(libggml.ggml_get_data(pointer), (libggml.ggml_nelements(pointer),))
        self._states.append(values.reshape(-1, self._width).copy())
        return True

    def _run_batch(self, lanes: list[Lane]) -> list[tuple[Arrays, Arrays]]:
        while self._freed:
            self._free.append(self._freed.pop())
            api.llama_memory_seq_rm(self._memory, self._free[-1], -1, -1)
        members: list[tuple[int, list[int]]] = []
        caches = [self._placed(lane, members) for lane in lanes]
        tokens, wanted = (np.concatenate([lane.rows[name] for lane in lanes]).tolist() for name in ("tokens", "wanted"))
        batch = self._batch
        batch.n_tokens = len(members)
        for row, (position, numbers) in enumerate(members):
            batch.token[row], batch.pos[row], batch.logits[row] = tokens[row], position, wanted[row]
            batch.n_seq_id[row] = len(numbers)
            for place, number in enumerate(numbers):
                batch.seq_id[row][place] = number
        if status := api.llama_decode(self._context, batch):
            raise RuntimeError(f"llama_decode returned {status}")
        logits = np.zeros((0, self._tokens), np.float32)
        if any(wanted):
            logits = np.ctypeslib.as_array(api.llama_get_logits(self._context), (sum(wanted), self._tokens))
        by_lane = np.split(logits, np.cumsum([lane.rows["wanted"].sum() for lane in lanes[:-1]], dtype=int))
        states = np.split(np.concatenate(self._states), np.cumsum([lane.size for lane in lanes[:-1]], dtype=int))
        self._states.clear()
        outputs = map(predictions, by_lane, states, (lane.rows for lane in lanes))
        return list(zip(outputs, caches, strict=True))

    def _placed(self, lane: Lane, members: list[tuple[int, list[int]]]) -> Arrays:
        """Adds each row's position and sequences to `members`. A row follows the last other token that it sees."""
        cells = lane.own["cache"][0, 0].tolist()
        for position, mask in zip(lane.rows["positions"].tolist(), lane.own["mask"], strict=True):
            sequence = cells[np.flatnonzero(mask == 0)[-2]] if position else None
            if sequence is None or sequence.length != position:
                parent, sequence = sequence, _Sequence(self._free.pop(), position, self._freed)
                if parent:
                    api.llama_memory_seq_cp(self._memory, parent.number, sequence.number, 0, position)
                    for earlier, numbers in members:
                        if earlier < position and parent.number in numbers:
                            numbers.append(sequence.number)
            sequence.length += 1
            cells.append(sequence)
            members.append((position, [sequence.number]))
        return {"cache": np.array(cells, object)[None, None]}
