"""What the engines share: gathering callers' prompts, and the form of a decoder's outputs."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.special import log_softmax

from qagplus_bench.engines import Models
from qagplus_serving.batching import Batcher
from qagplus_serving.runtime.checkpoint import Checkpoint, Vocabulary
from qagplus_serving.runtime.session import Arrays
from qagplus_serving.runtime.t5 import END, Written

_CANDIDATES = 24
_BATCH_PROMPTS, _BATCH_TOKENS = 64, 16_384


class BatchedT5(ABC):
    """Prompts of all callers with the same settings go in one batch. No engine can take `steering`."""

    def __init__(self, models: Models) -> None:
        self.vocabulary = Vocabulary(Checkpoint(models.generator.backbone).file("tokenizer.json"))
        self._batcher = cache(lambda run, *settings: Batcher(partial(run, *settings), _BATCH_PROMPTS, _BATCH_TOKENS))

    @abstractmethod
    def first_logits(self, sources: list[list[int]]) -> list[np.ndarray]: ...

    @abstractmethod
    def decoded(self, limit: int, adapted: bool, banned: int, sources: list[list[int]]) -> list[Written]: ...

    async def first_token_scores(self, prompts: list[str], choices: list[int]) -> np.ndarray:
        return log_softmax(await self._submit(prompts, self.first_logits), axis=-1)[:, choices]

    async def write(
        self, prompts: list[str], limit: int, adapted: bool = False, steering: Any = None, banned: Any = None
    ) -> list[Written]:
        token = -1 if banned is None else int(banned.max(initial=-1))
        return await self._submit(prompts, self.decoded, limit, adapted, token)

    async def _submit(self, prompts: list[str], run: Callable[..., Any], *settings: Any) -> list[Any]:
        sources = ([*self.vocabulary.encode(prompt), END] for prompt in prompts)
        return await asyncio.gather(*(self._batcher(run, *settings).submit(each, len(each)) for each in sources))


def written(tokens: list[int], log_probability: float) -> Written:
    return Written([token for token in tokens if token != END], log_probability, END in tokens)


def predictions(logits: np.ndarray, states: np.ndarray, rows: Arrays) -> Arrays:
    """`logits` are of the wanted rows, and `states` of all."""
    scores = log_softmax(logits, axis=-1)
    best = np.argpartition(scores, -_CANDIDATES)[:, -_CANDIDATES:]
    best = np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
    return {
        "states": states[rows["wanted"]],
        "best": best,
        "best_scores": np.take_along_axis(scores, best, 1),
        "probed": np.take_along_axis(scores, rows["probes"][rows["wanted"]], 1),
    }
