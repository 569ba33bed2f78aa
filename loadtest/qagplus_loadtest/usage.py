"""Each service's work during a step, from the counters that Info reports.

A call reaches one replica of each service, in turn with the others, so it takes many calls to hear from them all.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from qagplus.errors import QagError
from qagplus.v1.info_pb2 import InfoResponse, Usage

_CALLS_A_REPLICA = 10
"""Even when other callers scramble the turns, a replica is missed about once in e^10 surveys."""
_RECONNECT_SECONDS = 2
_SURVEY_SECONDS = 30
_WATCH_SECONDS = 2


@dataclass
class Work:
    """Of all the replicas of one service."""

    device: str
    cores: int
    max_requests: int
    replicas: int = 0
    requests: int = 0
    seconds: float = 0.0
    """CPU time or, for a model on a GPU, where that says little, the time spent with a request running."""
    complete: bool = True
    """False when a replica went unheard at the start or the end, so that some of its work is missing."""


@dataclass
class _Replica:
    service: str
    device: str
    cores: int
    last: Usage
    first: Usage = field(default_factory=Usage)
    late: bool = False


class Ledger:
    def __init__(self, info: Callable[[], Awaitable[InfoResponse]]) -> None:
        self._info = info
        self._replicas: dict[str, _Replica] = {}
        self._opened = time.monotonic()

    async def open(self) -> None:
        heard = await self._survey()
        self._replicas = {name: each for name, each in self._replicas.items() if name in heard}
        for replica in self._replicas.values():
            replica.first, replica.late = replica.last, False
        self._opened = time.monotonic()

    async def watch(self) -> None:
        """Keeps most of the work of a replica that leaves before the step ends. Runs until cancelled."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            with suppress(QagError):
                for _ in range(self._most_replicas()):
                    await self._ask()

    async def close(self) -> dict[str, Work]:
        heard, works = await self._survey(), dict[str, Work]()
        for name, replica in self._replicas.items():
            first, last = replica.first, replica.last
            work = works.setdefault(replica.service, Work(replica.device, replica.cores, last.max_requests))
            clock = "cpu_seconds" if replica.device == "cpu" else "busy_seconds"
            work.seconds += getattr(last, clock) - getattr(first, clock)
            work.requests += last.requests - first.requests
            work.replicas += 1
            work.complete &= name in heard and not replica.late
        return works

    async def _survey(self) -> set[str]:
        """Asks until no new replica turns up, and a little longer while a known one is missing."""
        heard, quiet, started = set[str](), 0, time.monotonic()
        with suppress(QagError):
            while (elapsed := time.monotonic() - started) < _SURVEY_SECONDS:
                if quiet >= _CALLS_A_REPLICA * self._most_replicas():
                    if heard == set(self._replicas) or elapsed > _RECONNECT_SECONDS:
                        break
                    await asyncio.sleep(0.02)
                answered = await self._ask()
                quiet = quiet + 1 if answered <= heard else 0
                heard |= answered
        return heard

    async def _ask(self) -> set[str]:
        info = await self._info()
        readings = [(model.service, model.device, model.cores, model.usage) for model in info.models]
        if info.service == "gateway":
            # One Python process, so one core.
            readings.insert(0, (info.service, "cpu", 1, info.usage))
        # A server of version 0.1.0 reports nothing, and shares of a part would mislead.
        if not all(usage.replica for *_, usage in readings):
            return set()
        for service, device, cores, usage in readings:
            if usage.replica not in self._replicas:
                replica = self._replicas[usage.replica] = _Replica(service, device, cores, usage)
                # All of a new replica's work belongs to this step. An older one's may not.
                if usage.requests and usage.age_seconds > time.monotonic() - self._opened:
                    replica.first, replica.late = usage, True
            self._replicas[usage.replica].last = usage
        return {usage.replica for *_, usage in readings}

    def _most_replicas(self) -> int:
        return max(Counter(each.service for each in self._replicas.values()).values(), default=1)
