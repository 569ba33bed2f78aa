"""Makes one quiz: checks the request, runs the search's waves of attempts, and streams what it settles on."""

import asyncio
from collections.abc import AsyncGenerator

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.exams import NO_EXAM
from qagplus.passage import clean_passage
from qagplus.v1.common_pb2 import DIFFICULTY_MEDIUM, Difficulty
from qagplus.v1.quiz_pb2 import GenerateQuizRequest, Progress, StreamQuizRequest, StreamQuizResponse
from qagplus_gateway import planning
from qagplus_gateway.assembly import Assembler
from qagplus_gateway.attempts import Job
from qagplus_gateway.backends import Backends
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import factual
from qagplus_gateway.search import Search
from qagplus_serving import metrics
from qagplus_serving.service import check_size

QuizRequest = GenerateQuizRequest | StreamQuizRequest
_DEFAULT_COUNT = 10


async def quiz_events(backends: Backends, request: QuizRequest) -> AsyncGenerator[StreamQuizResponse, None]:
    """The passage, then items and progress, then any shortfall. Bad input is refused before the first event."""
    count = request.count if request.HasField("count") else _DEFAULT_COUNT
    check_size("items", count, 1, limits.ITEMS)
    check_size("items to avoid", request.avoid, 0, limits.AVOIDED_ITEMS)
    avoided = [Candidate.from_item(item) for item in request.avoid]
    for candidate in avoided:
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
    difficulty = request.difficulty or DIFFICULTY_MEDIUM
    search = Search(windows, count, request.seed, avoided)
    job = Job(backends, passage, difficulty, NO_EXAM)
    assembler = Assembler(passage, difficulty, request.seed)
    while True:
        wave, ready = await asyncio.to_thread(search.advance)
        for index, candidate in enumerate(ready, 1):
            metrics.ITEMS_ACCEPTED.inc()
            yield StreamQuizResponse(item=assembler.item(candidate, later=ready[index:] + search.held))
        if not wave:
            break
        tasks = [asyncio.create_task(factual.write(job, attempt)) for attempt in wave]
        try:
            for attempt, task in zip(wave, tasks, strict=True):
                outcome = await task
                search.record(attempt, outcome)
                for reason in outcome.rejections:
                    metrics.ITEMS_REJECTED.labels(reason).inc()
                yield StreamQuizResponse(progress=Progress(accepted=search.found, rejected=search.rejections.total()))
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
    if search.missing:
        yield StreamQuizResponse(shortfall=_shortfall(search, count, sum(len(window.sentences) for window in windows)))


def _shortfall(search: Search, count: int, sentences: int) -> str:
    reasons = ", ".join(f"{reason.replace('_', ' ')}: {times}" for reason, times in search.rejections.most_common(4))
    dropped = f"{search.rejections.total()} other candidates did not ({reasons})" if reasons else "no other was found"
    return (
        f"Only {count - search.missing} of {count} items passed the checks; {dropped}. "
        f"Sentences to ask about: {sentences}. A longer text, or another seed, may give more."
    )
