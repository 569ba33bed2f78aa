"""IELTS's True / False / Not Given."""

import random
from collections import Counter

from qagplus.sentences import Span
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import _statements
from qagplus_gateway.item_types._statements import FALSE, NOT_GIVEN, TRUE, Statement
from qagplus_gateway.item_types._wording import own_text

HIDES_TEXT = False
_OPTIONS = {TRUE: "True", FALSE: "False", NOT_GIVEN: "Not Given"}
_STILL_SURE = 0.95


async def write(job: Job, attempt: Attempt) -> Outcome:
    used = Counter(item.key for item in attempt.taken)
    kinds = sorted(random.Random(attempt.seed).sample(list(_OPTIONS), 3), key=lambda kind: used[_OPTIONS[kind]])
    sentences = _statements.free_sentences(job, attempt)[: attempt.wanted + 4]
    if not sentences:
        return Outcome()
    wanted = [(kinds[index % len(kinds)], sentence) for index, sentence in enumerate(sentences)]
    results = await _statements.statements(job, attempt, wanted)
    return Outcome(tried=sentences).add(await together(_item(job, attempt.window.span, each) for each in results))


async def _item(job: Job, window: Span, statement: Statement | str) -> Candidate | str:
    if isinstance(statement, Statement) and statement.kind != NOT_GIVEN:
        (statement,) = await _statements.confirmed(job, statement.sentence.of(job.passage), [statement])
    if isinstance(statement, Statement) and not job.exam.excerpts_only:
        # Another paragraph may settle what this one leaves open, or say otherwise.
        (statement,) = await _statements.confirmed(job, job.passage, [statement], _STILL_SURE)
    if isinstance(statement, str):
        return statement
    key, sentence = _OPTIONS[statement.kind], statement.sentence.of(job.passage)
    reason = {
        TRUE: f"The passage says so: {sentence}",
        FALSE: f"The passage says otherwise: {sentence}",
        NOT_GIVEN: f"The passage neither says nor denies it. The nearest it comes is: {sentence}",
    }[statement.kind]
    return Candidate(
        f"Does this statement agree with the information in the passage? {statement.text}.",
        key,
        statement.sentence,
        wrong=tuple(option for option in _OPTIONS.values() if option != key),
        context=window,
        merit=statement.merit,
        type="true_false",
        excerpt=own_text(job, window),
        order=tuple(_OPTIONS.values()),
        reasons=(reason,) * len(_OPTIONS),
        stated=(statement.sentence,),
    )
