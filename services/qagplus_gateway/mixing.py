"""Fills one section of a quiz with its mix of item types, and makes up for those that the text cannot support."""

import asyncio
import random
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field

from qagplus.sentences import Span
from qagplus_gateway import planning
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import FILLERS, ItemType
from qagplus_gateway.search import Search, Tried

_MOST_TRIES = 3
_MOST_FILLER_TRIES = 6
"""For the types that fill a quiz up, where every try brings new answers or words."""


@dataclass
class Work:
    """A quiz in the making, which its sections hand on."""

    job: Job
    avoided: Sequence[Candidate]
    seed: int
    made: list[Candidate] = field(default_factory=list)
    tried: dict[str, Tried] = field(default_factory=dict)
    """By item type."""


class Section:
    def __init__(
        self, work: Work, types: Mapping[str, ItemType], windows: list[planning.Window], is_opening: bool = False
    ) -> None:
        """`types` are all that may be used, in the order in which they make up for others. An opening gets one try."""
        self.items: list[Candidate] = []
        self._work, self._job, self._types, self._is_opening = work, work.job, types, is_opening
        self._taken = [*work.avoided, *work.made]
        # A type may reach beyond the section's windows, but items go out in passage order.
        self._end = Span(windows[-1].span.end, 0)
        self._after = work.made[-1].evidence if work.made else Span(0, 0)
        self._windows = planning.within(windows, self._after.start)
        self._random = random.Random(f"{work.seed} {windows[0].sentences[0].start} {is_opening}")
        self._searches: dict[str, Search] = {}
        self._spent: set[str] = set()

    @property
    def found(self) -> int:
        return len(self.items) + sum(len(search.held) for search in self._searches.values())

    async def fill(self, quotas: Mapping[str, int]) -> AsyncGenerator[Outcome, None]:
        """Yields each outcome. Types that hide text go first and one by one, since each narrows what is left.

        Factual items go last: a wave of them takes long, and one can then make up for what the others lack as well.
        """
        # The rarer a type, the fewer the places that suit it, so it chooses first.
        others = {name: quotas[name] for name in sorted(quotas, key=quotas.__getitem__) if name != "factual"}
        for name in [name for name in others if self._types[name].HIDES_TEXT]:
            async for outcome in self._run({name: others.pop(name)}):
                yield outcome
        async for outcome in self._run(others):
            yield outcome
        due = {"factual": quotas["factual"]} if "factual" in quotas else {}
        while short := sum(quotas.values()) - len(self.items):
            filler = next((name for name in self._types if name not in self._spent), None)
            if filler is None:
                break
            async for outcome in self._run(due if due and filler != "factual" else {filler: short}):
                yield outcome
            due = {}
        self.items.sort(key=lambda item: item.evidence)

    async def _run(self, quotas: Mapping[str, int]) -> AsyncGenerator[Outcome, None]:
        """The types share waves, so that their model calls share batches. An earlier one wins a clash."""
        searches = {name: self._search(name, count) for name, count in quotas.items()}
        while wave := await asyncio.to_thread(self._next_wave, searches):
            tasks = [asyncio.create_task(self._types[name].write(self._job, attempt)) for name, attempt in wave]
            try:
                for (name, attempt), task in zip(wave, tasks, strict=True):
                    outcome = await task
                    outcome.passed = [each for each in outcome.passed if self._after <= each.evidence < self._end]
                    searches[name].record(attempt, outcome)
                    yield outcome
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        for name, search in searches.items():
            if len(search.held) < search.count:
                self._spent.add(name)
            self.items += search.settle()

    def _next_wave(self, searches: Mapping[str, Search]) -> list[tuple[str, Attempt]]:
        others, wave = [*self._taken, *self.items], []
        for name, search in searches.items():
            wave += [(name, attempt) for attempt in search.advance(others)]
            others += search.held
        return wave

    def _search(self, name: str, count: int) -> Search:
        if name not in self._searches:
            hidden: list[Span] = [piece for item in (*self._taken, *self.items) for piece in item.hidden]
            windows = planning.without(self._windows, hidden)
            if self._job.exam.excerpts_only and not self._types[name].HIDES_TEXT:
                windows = planning.fitted(windows, self._job.passage, *self._job.exam.excerpt_words)
            tries = 1 if self._is_opening else _MOST_FILLER_TRIES if name in FILLERS else _MOST_TRIES
            regions, tried = planning.regions(windows, count, self._work.seed), self._work.tried.setdefault(name, {})
            self._searches[name] = Search(
                regions, self._random.getrandbits(63), tries, tried, forgets=name == "factual"
            )
        self._searches[name].count = count
        return self._searches[name]
