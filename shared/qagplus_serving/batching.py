"""Gathers callers' work into batches, capped by tokens. There is no fill timer: an idle model starts at once."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

from qagplus_serving import metrics

Work = TypeVar("Work")
Result = TypeVar("Result")

MODEL_THREAD = ThreadPoolExecutor(1, "model")
"""A process runs one graph at a time, with all its cores."""


@dataclass
class _Entry(Generic[Work, Result]):
    work: Work
    tokens: int
    result: asyncio.Future[Result]


class Batcher(Generic[Work, Result]):
    """First come, first served. A decoder submits one step at a time, so long requests take turns with short ones."""

    def __init__(self, run: Callable[[list[Work]], list[Result]], max_entries: int, max_tokens: int) -> None:
        self._run, self._max_entries, self._max_tokens = run, max_entries, max_tokens
        self._waiting: deque[_Entry[Work, Result]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, work: Work, tokens: int) -> Result:
        """Work whose caller is cancelled before its turn never runs."""
        entry: _Entry[Work, Result] = _Entry(work, tokens, asyncio.get_running_loop().create_future())
        self._waiting.append(entry)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await entry.result

    async def _work(self) -> None:
        while batch := self._take():
            metrics.BATCH_SIZE.observe(len(batch))
            metrics.BATCH_TOKENS.observe(sum(entry.tokens for entry in batch))
            try:
                results = await asyncio.wrap_future(MODEL_THREAD.submit(self._run, [entry.work for entry in batch]))
                # Checks the count first: with a result missing, a caller could be given another's.
                for entry, result in list(zip(batch, results, strict=True)):
                    if not entry.result.done():
                        entry.result.set_result(result)
            except Exception as error:
                for entry in batch:
                    if not entry.result.done():
                        entry.result.set_exception(error)
            # Lets the callers just served queue their next step, so that they stay in one batch.
            await asyncio.sleep(0)

    def _take(self) -> list[_Entry[Work, Result]]:
        batch: list[_Entry[Work, Result]] = []
        tokens = 0
        while self._waiting and len(batch) < self._max_entries:
            entry = self._waiting[0]
            if not entry.result.done():
                if batch and tokens + entry.tokens > self._max_tokens:
                    break
                batch.append(entry)
                tokens += entry.tokens
            self._waiting.popleft()
        return batch
