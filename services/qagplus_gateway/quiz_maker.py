"""Makes one quiz, a section at a time, and streams each section's items when they are settled."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage
from qagplus.v1.common_pb2 import DIFFICULTY_UNSPECIFIED, RECIPE_BASELINE
from qagplus.v1.quiz_pb2 import Progress, StreamQuizResponse
from qagplus_gateway import planning
from qagplus_gateway.assembly import Assembler
from qagplus_gateway.attempts import Job
from qagplus_gateway.backends import Backends
from qagplus_gateway.mixing import Section, Work
from qagplus_gateway.orders import Order, QuizRequest, read_order
from qagplus_serving import metrics

_QUICKEST = "vocabulary"


async def quiz_events(backends: Backends, request: QuizRequest) -> AsyncGenerator[StreamQuizResponse, None]:
    """The passage, then items and progress, then any notes. Bad input is refused before the first event."""
    order = read_order(request)
    passage = await asyncio.to_thread(clean_passage, request.passage)
    windows = await asyncio.to_thread(planning.windows, passage)
    if not windows:
        raise InvalidInputError("The text has no complete sentence to ask about")
    # Finds a service that is down now, rather than after the others' work.
    await backends.models()
    yield StreamQuizResponse(passage=passage)
    work = Work(Job(backends, passage, order.difficulty, order.exam, order.recipe), order.avoided, request.seed)
    estimate = DIFFICULTY_UNSPECIFIED if order.recipe == RECIPE_BASELINE else order.difficulty
    assembler, made = Assembler(passage, estimate, request.seed), work.made
    asked = planning.quotas(order.count, order.mix)
    rejections: Counter[str] = Counter()
    for section, quotas in _sections(work, order, windows, asked):
        async with aclosing(section.fill(quotas)) as outcomes:
            async for outcome in outcomes:
                rejections.update(outcome.rejections)
                for reason in outcome.rejections:
                    metrics.ITEMS_REJECTED.labels(reason).inc()
                progress = Progress(accepted=len(made) + section.found, rejected=rejections.total())
                yield StreamQuizResponse(progress=progress)
        made.extend(section.items)
        for item in assembler.items(section.items):
            metrics.ITEMS_ACCEPTED.inc()
            yield StreamQuizResponse(item=item)
    if substitution := _substitution(asked, Counter(item.type for item in made)):
        yield StreamQuizResponse(substitution=substitution)
    if len(made) < order.count:
        sentences = sum(len(window.sentences) for window in windows)
        yield StreamQuizResponse(shortfall=_shortfall(len(made), order.count, rejections, sentences))


def _sections(
    work: Work, order: Order, windows: list[planning.Window], asked: Counter[str]
) -> Iterator[tuple[Section, Counter[str]]]:
    """Each with its quotas, which depend on what the ones before have made."""
    # One item goes out ahead of the rest: the quickest kind to make, or failing that the commonest.
    commonest = max(asked, key=asked.__getitem__)
    for name in dict.fromkeys([_QUICKEST if _QUICKEST in asked else commonest, commonest]):
        for stretch in planning.openings(windows, order.count):
            if not work.made:
                yield Section(work, {name: order.types[name]}, stretch, is_opening=True), Counter([name])
    for stretch, due in planning.sections(windows, order.count):
        owed = asked - Counter(item.type for item in work.made)
        yield Section(work, order.types, stretch), planning.quotas(due - len(work.made), owed)


def _substitution(asked: Counter[str], made: Counter[str]) -> str:
    if not made - asked:
        return ""
    lacking = ", ".join(f"{name} ({made[name]} of {asked[name]})" for name in asked - made)
    added = ", ".join(f"{number} more {name}" for name, number in (made - asked).items())
    return f"The text gave too few sound items of some types: {lacking}. In their place: {added}."


def _shortfall(made: int, count: int, rejections: Counter[str], sentences: int) -> str:
    reasons = ", ".join(f"{reason.replace('_', ' ')}: {times}" for reason, times in rejections.most_common(4))
    dropped = f"{rejections.total()} other candidates were dropped ({reasons})" if reasons else "no other was found"
    return (
        f"Only {made} of {count} items could be made; {dropped}. "
        f"Sentences to ask about: {sentences}. A longer text, or another seed, may give more."
    )
