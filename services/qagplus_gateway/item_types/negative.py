"""NOT / EXCEPT: three statements that the passage supports, and one that it contradicts."""

from itertools import combinations
from math import prod

from qagplus.words import similarity
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import _statements
from qagplus_gateway.item_types._statements import FALSE, TRUE, Statement
from qagplus_gateway.item_types._wording import opening, own_text, paragraph_around, paragraph_name

HIDES_TEXT = False
_SENTENCES = 5
_MOST_ALIKE = 0.4


async def write(job: Job, attempt: Attempt) -> Outcome:
    sentences = _statements.free_sentences(job, attempt)[:_SENTENCES]
    if len(sentences) < 4:
        return Outcome()
    wanted = [(FALSE, each) for each in sentences[:3]] + [(TRUE, each) for each in sentences]
    results = await _statements.statements(job, attempt, wanted)
    found = [each for each in results if isinstance(each, Statement)]
    sets = [
        (key, *others)
        for key in found
        if key.kind == FALSE
        for others in combinations([each for each in found if each.kind == TRUE and each.sentence != key.sentence], 3)
        if all(similarity(first.text, second.text) < _MOST_ALIKE for first, second in combinations((key, *others), 2))
    ]
    if not sets:
        return Outcome(rejections=["too_few_options"], tried=sentences)
    best = max(sets, key=_merit)
    key, *others = best
    paragraphs = {paragraph_around(job.passage, each.sentence) for each in best}
    whole = "the text" if job.exam.excerpts_only else "the passage"
    place = paragraph_name(job, *paragraphs) if len(paragraphs) == 1 else whole
    item = Candidate(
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
    return Outcome([item], tried=sentences)


def _merit(options: tuple[Statement, ...]) -> float:
    return prod(each.merit for each in options) ** 0.5
