"""When requests are sent: at a fixed arrival rate, or by a fixed number of callers."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from itertools import takewhile

import grpc

from qagplus.errors import OverloadedError, QagError

Send = Callable[[int, float], AsyncIterator[int]]
"""Sends the request with this number and timeout, and yields the number of results in each piece of the answer."""

MOST_AT_ONCE = 1_000
"""Bounds this process's memory. A request that waits for a place is still timed from when it was due."""
_PAUSE_SECONDS = 0.2


@dataclass(frozen=True)
class Load:
    """One step of a run. Without a `rate`, each of `concurrency` callers asks again as soon as it is answered."""

    rate: float | None
    concurrency: int | None
    seconds: float
    requests: int
    timeout: float

    @property
    def label(self) -> str:
        return f"{self.rate:g}/s" if self.rate else f"{self.concurrency} at once"


@dataclass
class Sample:
    """One request. `due` counts from the start of its step, and the other times from `due`."""

    due: float
    delay: float
    latency: float = 0.0
    first_result: float | None = None
    results: int = 0
    code: str = "OK"


class Traffic:
    def __init__(self, send: Send, load: Load) -> None:
        self._send, self._load = send, load
        self._numbers = iter(range(load.requests))
        self.samples: list[Sample] = []

    async def run(self) -> float:
        """Waits for every answer, and returns the seconds that the step took."""
        self._started, rate = time.monotonic(), self._load.rate
        async with asyncio.TaskGroup() as tasks:
            if rate:
                places = asyncio.Semaphore(MOST_AT_ONCE)
                for number in takewhile(lambda number: number / rate < self._load.seconds, self._numbers):
                    await asyncio.sleep(number / rate - self._now())
                    await places.acquire()
                    tasks.create_task(self._request(number, number / rate)).add_done_callback(
                        lambda _: places.release()
                    )
            else:
                for _ in range(self._load.concurrency or 1):
                    tasks.create_task(self._caller())
        last_answer = max(sample.due + sample.latency for sample in self.samples)
        # The last arrival has its interval too, or a quick server would seem to outrun the rate.
        return max(last_answer, len(self.samples) / rate) if rate else last_answer

    async def _caller(self) -> None:
        for number in self._numbers:
            if error := await self._request(number, self._now()):
                pause = error.retry_after if isinstance(error, OverloadedError) else _PAUSE_SECONDS
                await asyncio.sleep(min(pause, self._load.seconds - self._now()))
            if self._now() >= self._load.seconds:
                return

    async def _request(self, number: int, due: float) -> QagError | None:
        sample = Sample(due, delay=self._now() - due)
        try:
            async for results in self._send(number, self._load.timeout - sample.delay):
                if results and not sample.results:
                    sample.first_result = self._now() - due
                sample.results += results
        except QagError as error:
            # Typed errors fold some codes together.
            cause = error.__cause__
            sample.code = cause.code().name if isinstance(cause, grpc.aio.AioRpcError) else error.status
            return error
        finally:
            sample.latency = self._now() - due
            self.samples.append(sample)
        return None

    def _now(self) -> float:
        return time.monotonic() - self._started
