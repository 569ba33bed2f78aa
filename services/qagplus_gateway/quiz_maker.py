"""Makes one quiz: waves of attempts over the passage's regions, until the count is met or the effort is spent.

What happens next depends only on earlier results, taken in passage order, and never on which call returned first.
That is what makes a quiz repeatable under any load.
"""

import asyncio
import random
from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from dataclasses import dataclass, field

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import DIFFICULTY_MEDIUM, Difficulty
from qagplus.v1.quiz_pb2 import GenerateQuizRequest, Progress, StreamQuizRequest, StreamQuizResponse
from qagplus_gateway import planning
from qagplus_gateway.assembly import Assembler
from qagplus_gateway.attempts import Attempt, Outcome, run_attempt
from qagplus_gateway.backends import Backends
from qagplus_gateway.candidates import Candidate, clash
from qagplus_serving import metrics
from qagplus_serving.service import check_size

QuizRequest = GenerateQuizRequest | StreamQuizRequest
_DEFAULT_COUNT = 10
_WAVE = 8
_MOST_TRIES = 6
_ITEMS_PER_SENTENCE = 2


@dataclass
class _Region:
    windows: list[planning.Window]
    tries: int = 0
    tried: dict[planning.Window, list[Span]] = field(default_factory=dict)
    accepted: list[Candidate] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.weight = sum(window.weight for window in self.windows)
        self.sentences = sum(len(window.sentences) for window in self.windows)

    def best(self, quota: int) -> list[Candidate]:
        chosen = sorted(self.accepted, key=lambda candidate: -candidate.merit)[:quota]
        return sorted(chosen, key=lambda candidate: candidate.evidence)


async def quiz_events(backends: Backends, request: QuizRequest) -> AsyncGenerator[StreamQuizResponse, None]:
    """The passage, then items and progress, then any shortfall. Bad input is refused before the first event."""
    count = request.count if request.HasField("count") else _DEFAULT_COUNT
    check_size("items", count, 1, limits.ITEMS)
    check_size("items to avoid", request.avoid, 0, limits.AVOIDED_ITEMS)
    for candidate in map(Candidate.from_item, request.avoid):
        check_size("characters in an item to avoid", candidate.question + candidate.key, 0, limits.PARAGRAPH_CHARACTERS)
    if request.difficulty not in Difficulty.values():
        raise InvalidInputError("The difficulty must be easy, medium or hard")
    passage = await asyncio.to_thread(clean_passage, request.passage)
    windows = await asyncio.to_thread(planning.windows, passage)
    if not windows:
        raise InvalidInputError("The text has no complete sentence to ask about")
    # Finds a service that is down now, rather than after the others' work.
    await backends.models()
    yield StreamQuizResponse(passage=passage)
    maker = _QuizMaker(request, passage, windows, count)
    while wave := maker.next_wave():
        tasks = [asyncio.create_task(run_attempt(backends, passage, attempt, maker.difficulty)) for _, attempt in wave]
        try:
            for (region, attempt), task in zip(wave, tasks, strict=True):
                maker.record(region, attempt, await task)
                yield StreamQuizResponse(progress=maker.progress())
                for event in maker.release(finished=False):
                    yield event
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
    for event in maker.release(finished=True):
        yield event
    if maker.missing:
        yield StreamQuizResponse(shortfall=maker.shortfall())


class _QuizMaker:
    def __init__(self, request: QuizRequest, passage: str, windows: list[planning.Window], count: int) -> None:
        self.difficulty = request.difficulty or DIFFICULTY_MEDIUM
        self.missing = self._count = count
        self._random = random.Random(request.seed)
        self._regions = [_Region(each) for each in planning.regions(windows, count, request.seed)]
        self._sentences = sum(region.sentences for region in self._regions)
        self._settled = [Candidate.from_item(item) for item in request.avoid]
        self._assembler = Assembler(passage, self.difficulty, request.seed)
        self._rejections: Counter[str] = Counter()

    def next_wave(self) -> list[tuple[_Region, Attempt]]:
        taken, wave = self._taken(), []
        for region, quota in zip(self._regions, self._quotas(), strict=True):
            if quota > len(region.accepted) and len(wave) < _WAVE:
                window = region.windows[region.tries % len(region.windows)]
                tried = tuple(region.tried.get(window, ()))
                wave.append(
                    (region, Attempt(window, quota - len(region.accepted), self._random.getrandbits(63), tried, taken))
                )
        return wave

    def record(self, region: _Region, attempt: Attempt, outcome: Outcome) -> None:
        # A try that yields half of what a request can hold is no failure, and a long quiz needs many of them.
        region.tries += len(outcome.passed) < limits.QUESTIONS // 2 or len(region.accepted) >= region.sentences
        region.tried.setdefault(attempt.window, []).extend(outcome.tried)
        rejections = list(outcome.rejections)
        for candidate in sorted(outcome.passed, key=lambda candidate: -candidate.merit):
            if reason := next(filter(None, (clash(candidate, other) for other in self._taken())), None):
                rejections.append(reason)
            else:
                region.accepted.append(candidate)
        for reason in rejections:
            self._rejections[reason] += 1
            metrics.ITEMS_REJECTED.labels(reason).inc()

    def release(self, finished: bool) -> Iterator[StreamQuizResponse]:
        """Delivers the leading regions that are complete.

        No item may come before one already delivered, so a region is held while it might have to make up for others.
        """
        quotas = self._quotas()
        chosen = [region.best(quota) for region, quota in zip(self._regions, quotas, strict=True)]
        for quota in quotas:
            room_after = sum(region.sentences for region in self._regions[1:] if region.tries < 2)
            safe = len(chosen[0]) == quota > 0 and room_after >= 1.5 * (self.missing - quota) + 6
            if not (finished or safe):
                return
            del self._regions[0]
            ready = chosen.pop(0)
            while ready:
                self._settled.append(ready.pop(0))
                self.missing -= 1
                metrics.ITEMS_ACCEPTED.inc()
                later = ready + [candidate for each in chosen for candidate in each]
                yield StreamQuizResponse(item=self._assembler.item(self._settled[-1], later))

    def progress(self) -> Progress:
        held = min(sum(len(region.accepted) for region in self._regions), self.missing)
        return Progress(accepted=self._count - self.missing + held, rejected=self._rejections.total())

    def shortfall(self) -> str:
        reasons = ", ".join(f"{reason.replace('_', ' ')}: {count}" for reason, count in self._rejections.most_common(4))
        dropped = (
            f"{self._rejections.total()} other candidates failed them ({reasons})"
            if reasons
            else "no other question was found"
        )
        return (
            f"Only {self._count - self.missing} of {self._count} items passed the checks; {dropped}. "
            f"Sentences to ask about: {self._sentences}. A longer text, or another seed, may give more."
        )

    def _taken(self) -> tuple[Candidate, ...]:
        return (*self._settled, *(candidate for region in self._regions for candidate in region.accepted))

    def _quotas(self) -> list[int]:
        """Shares out what is missing. A region gets one try (two if it has nothing), and more only when all must."""
        weights = [region.weight for region in self._regions]
        for tries in range(1, _MOST_TRIES + 1):
            most = [
                max(len(region.accepted), region.sentences * (_ITEMS_PER_SENTENCE if tries > 2 else 1))
                if region.tries < tries + (not region.accepted and tries == 1)
                else len(region.accepted)
                for region in self._regions
            ]
            if sum(most) >= self.missing:
                break
        return planning.share_out(self.missing, weights, most)
