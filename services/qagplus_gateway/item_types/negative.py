"""NOT / EXCEPT: three statements that the passage supports, and one that it contradicts."""

from dataclasses import replace
from itertools import combinations
from math import prod

from qagplus.sentences import Span
from qagplus.words import similarity
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import _statements
from qagplus_gateway.item_types._statements import FALSE, TRUE, Statement
from qagplus_gateway.item_types._wording import opening, own_text, paragraph_around, paragraph_name
from qagplus_gateway.planning import Window, without

HIDES_TEXT = False
_SENTENCES = 5
_WINDOWS = 3
_MOST_ALIKE = 0.4


async def write(job: Job, attempt: Attempt) -> Outcome:
    """Few windows give four sound statements, so the nearest ones add theirs."""
    found: list[Statement] = []
    tried: list[Span] = []
    for window in _windows(job, attempt):
        there = replace(attempt, window=window)
        if sentences := _statements.free_sentences(job, there)[:_SENTENCES]:
            false = [] if any(each.kind == FALSE for each in found) else sentences[:3]
            wanted = [(FALSE, each) for each in false] + [(TRUE, each) for each in sentences]
            found += [each for each in await _statements.statements(job, there, wanted) if isinstance(each, Statement)]
            tried += sentences
        if sets := _sets(found):
            return Outcome([_item(job, attempt, max(sets, key=_merit))], tried=tried)
    return Outcome(rejections=["too_few_options"] * bool(tried), tried=tried)


def _windows(job: Job, attempt: Attempt) -> list[Window]:
    own, hidden = attempt.window, [piece for item in attempt.taken for piece in item.hidden]
    nearest = sorted(job.windows, key=lambda window: abs(window.span.start - own.span.start))[: 2 * _WINDOWS]
    others = [each for each in without(nearest, hidden) if set(each.sentences).isdisjoint(own.sentences)]
    return [own] if job.exam.excerpts_only else [own, *others][:_WINDOWS]


def _sets(found: list[Statement]) -> list[tuple[Statement, ...]]:
    return [
        (key, *others)
        for key in found
        if key.kind == FALSE
        for others in combinations([each for each in found if each.kind == TRUE and each.sentence != key.sentence], 3)
        if all(similarity(first.text, second.text) < _MOST_ALIKE for first, second in combinations((key, *others), 2))
    ]


def _item(job: Job, attempt: Attempt, best: tuple[Statement, ...]) -> Candidate:
    key, *others = best
    paragraphs = {paragraph_around(job.passage, each.sentence) for each in best}
    whole = "the text" if job.exam.excerpts_only else "the passage"
    place = paragraph_name(job, *paragraphs) if len(paragraphs) == 1 else whole
    return Candidate(
        f"According to {place}, which of the following is NOT true?",
        key.text,
        key.sentence,
        wrong=tuple(each.text for each in others),
        context=attempt.window.span,
        merit=_merit(best),
        type="negative",
        excerpt=own_text(job, attempt.window.span),
        reasons=(
            f"The passage says otherwise: {key.sentence.of(job.passage)}",
            *(f"The passage says so: {each.sentence.of(job.passage)}" for each in others),
        ),
        stated=tuple(each.sentence for each in best),
        quoted=tuple(opening(job.passage, paragraph) for paragraph in sorted(paragraphs)),
    )


def _merit(options: tuple[Statement, ...]) -> float:
    return prod(each.merit for each in options) ** 0.5
