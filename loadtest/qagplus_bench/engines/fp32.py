"""transformers in fp32."""

import asyncio
from typing import Any

import numpy as np
import torch
import transformers

from qagplus_bench.engines import Models
from qagplus_bench.engines.common import BatchedT5, predictions, written
from qagplus_serving.batching import MODEL_THREAD
from qagplus_serving.runtime.checkpoint import Adapter, Checkpoint
from qagplus_serving.runtime.export_causal import frozen_layers
from qagplus_serving.runtime.session import Arrays, Lane
from qagplus_serving.runtime.t5 import END, START, Written

_BATCH = 16


def loaded(kind: Any, adapter: Adapter, adapted: bool = True, dtype: Any = torch.float32) -> Any:
    """The adapter's backbone, with the adapter merged in."""
    model, weights = kind.from_pretrained(Checkpoint(adapter.backbone).folder, dtype=dtype), adapter.weights()
    for layer in [name.removesuffix(".lora_a") for name in weights if adapted and name.endswith(".lora_a")]:
        change = torch.from_numpy(weights[f"{layer}.lora_b"] @ weights[f"{layer}.lora_a"])
        model.get_submodule(layer.removeprefix("backbone.")).weight.data += change
    return model.eval().requires_grad_(False)


class TorchT5(BatchedT5):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        torch.set_num_threads(models.threads)
        kind = transformers.T5ForConditionalGeneration
        self._models = {adapted: loaded(kind, models.generator, adapted) for adapted in (False, True)}

    def first_logits(self, sources: list[list[int]]) -> list[np.ndarray]:
        def run(inputs: dict[str, Any]) -> list[np.ndarray]:
            start = torch.full((len(inputs["input_ids"]), 1), START)
            return list(self._models[False](**inputs, decoder_input_ids=start).logits[:, 0].numpy())

        return _by_length(sources, run)

    def decoded(self, limit: int, adapted: bool, banned: int, sources: list[list[int]]) -> list[Written]:
        model = self._models[adapted]
        settings = {"max_new_tokens": limit, "suppress_tokens": [banned] if banned >= 0 else None}
        tokens = {"decoder_start_token_id": START, "pad_token_id": START, "eos_token_id": END}

        def run(inputs: dict[str, Any]) -> list[Written]:
            result = model.generate(**inputs, **settings, **tokens, output_scores=True, return_dict_in_generate=True)
            scores = model.compute_transition_scores(result.sequences, result.scores, normalize_logits=True)
            lines = result.sequences[:, 1:].tolist()
            ends = [line.index(END) + 1 if END in line else limit for line in lines]
            return [
                written(line[:end], row[:end].sum().item()) for line, row, end in zip(lines, scores, ends, strict=True)
            ]

        return _by_length(sources, run)


def _by_length(sources: list[list[int]], run: Any) -> list[Any]:
    """Batches sources of like length, to keep padding low."""
    order, results = sorted(range(len(sources)), key=lambda index: len(sources[index])), dict[int, Any]()
    for batch in (order[start : start + _BATCH] for start in range(0, len(order), _BATCH)):
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(sources[index]) for index in batch], batch_first=True)
        results.update(zip(batch, run({"input_ids": ids, "attention_mask": (ids != 0).long()}), strict=True))
    return [results[index] for index in range(len(sources))]


class TorchGraph:
    """One request at a time, with its branches batched over a shared key-value cache."""

    def __init__(self, models: Models) -> None:
        torch.set_num_threads(models.threads)
        self._model = loaded(transformers.AutoModelForCausalLM, models.writer)

    def empty_cache(self, sequences: int) -> Arrays:
        return {}

    async def run(self, lane: Lane) -> tuple[Arrays, Arrays]:
        return await asyncio.wrap_future(MODEL_THREAD.submit(self._step, lane))

    def _step(self, lane: Lane) -> tuple[Arrays, Arrays]:
        rows, own = ({name: torch.from_numpy(value) for name, value in each.items()} for each in (lane.rows, lane.own))
        mask, cache = own.pop("mask"), transformers.DynamicCache()
        for index in range(len(own) // 2):
            cache.update(own[f"{index}.keys"], own[f"{index}.values"], index)
        result = self._model(
            rows["tokens"][None],
            attention_mask=mask[None, None],
            position_ids=rows["positions"][None],
            cache=cache,
            use_cache=True,
            output_hidden_states=True,
            logits_to_keep=rows["wanted"].nonzero()[:, 0],
        )
        states = result.hidden_states[frozen_layers(len(cache.layers))][0].numpy()
        return predictions(result.logits[0].numpy(), states, lane.rows), {
            f"{index}.{part}": getattr(layer, part).numpy()
            for index, layer in enumerate(cache.layers)
            for part in ("keys", "values")
        }
