"""Factual detail: pairs from the generator, options from the distractor service, verdicts from the scorer."""

import asyncio
from dataclasses import replace
from math import exp

from qagplus import limits
from qagplus.sentences import Span
from qagplus.v1 import common_pb2
from qagplus.v1.distractor_pb2 import AnsweredQuestion, OptionPool, WriteOptionsRequest
from qagplus.v1.generator_pb2 import GeneratePairsRequest, Pair
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate, clash
from qagplus_gateway.checks import checked
from qagplus_gateway.item_types._stems import pair_flaw, promise
from qagplus_gateway.item_types._wording import own_text
from qagplus_gateway.screening import wording_flaw

HIDES_TEXT = False
_MOST_WRITTEN = 4
"""Bounds the distractor service's memory."""
_SPARE_QUESTIONS = 3
"""So many more go to the critic than will get options."""
_UNLIKELY = -0.47
_DOUBTFUL, _LONGEST_ANSWER_WORDS = -0.37, 11
"""Pairs past these seldom make an item, so they wait for a second try at their window."""


async def write(job: Job, attempt: Attempt) -> Outcome:
    """Each stage costs more than the one before, so each gets only the best of what that one let through."""
    outcome, paragraph = Outcome(), attempt.window.span.of(job.passage)
    to_write = min(attempt.wanted + 1, _MOST_WRITTEN)
    request = pairs_request(paragraph, attempt, 2 * to_write + 4)
    request.best = to_write + _SPARE_QUESTIONS
    if attempt.tried:
        request.least_log_probability = _UNLIKELY
    else:
        request.least_log_probability, request.longest_answer = _DOUBTFUL, _LONGEST_ANSWER_WORDS
    if not request.focus:
        return outcome
    if not (pairs := (await job.backends.pairs(request)).pairs):
        return outcome.add(["unlikely_question"])
    drafts: list[tuple[Candidate, Span]] = []
    for pair in sorted(pairs, key=lambda pair: -_merit(pair)):
        answer = Span(pair.span.start, pair.span.end).shifted(attempt.window.span.start)
        outcome.tried.append(answer)
        result = await asyncio.to_thread(_screened, job, attempt, pair, answer)
        if isinstance(result, str):
            outcome.rejections.append(result)
        elif all(result.question != other.question for other, _ in drafts):
            drafts.append((result, answer))
    if not drafts:
        return outcome
    wanted = WriteOptionsRequest(
        paragraph=paragraph,
        questions=[AnsweredQuestion(question=draft.question, answer=draft.answer) for draft, _ in drafts],
        difficulty=job.difficulty,
        seed=attempt.seed,
        best=to_write,
    )
    checks = []
    for (draft, answer), pool in zip(drafts, (await job.backends.options(wanted)).pools, strict=True):
        if not pool.key and pool.rejected[0].reason == "not_among_best":
            outcome.tried.remove(answer)
        else:
            checks.append(_finished(job, draft, pool))
    return outcome.add(await together(checks))


def pairs_request(paragraph: str, attempt: Attempt, count: int) -> GeneratePairsRequest:
    window = attempt.window

    def inside(spans: list[Span]) -> list[common_pb2.Span]:
        shifted = (span.shifted(-window.span.start) for span in spans if span.overlaps(window.span))
        return [common_pb2.Span(start=max(start, 0), end=min(end, len(paragraph))) for start, end in shifted]

    def unstated(items: list[Candidate]) -> list[Span]:
        stated = [span for item in items for span in item.stated]
        return [sentence for sentence in window.sentences if not any(map(sentence.overlaps, stated))]

    focus = unstated(list(attempt.taken))
    if len(focus) < attempt.wanted or len(attempt.tried) >= 2 * len(window.sentences):
        focus = unstated([item for item in attempt.taken if item.type != "factual"])
    return GeneratePairsRequest(
        paragraph=paragraph, count=count, seed=attempt.seed, focus=inside(focus), avoid=inside(list(attempt.tried))
    )


def _screened(job: Job, attempt: Attempt, pair: Pair, answer: Span) -> Candidate | str:
    evidence = next((sentence for sentence in attempt.window.sentences if sentence.overlaps(answer)), None)
    # A refined answer that shares words with the sampled one is the same answer, cut better.
    if evidence is None or pair.agreement <= (0 if pair.refined else limits.REFINED_AGREEMENT):
        return "answer_not_confirmed"
    if max(len(pair.question), len(pair.answer)) > limits.QUESTION_CHARACTERS:
        return "too_long"
    window = attempt.window.span
    if flaw := wording_flaw(pair.question, window.of(job.passage), evidence.shifted(-window.start)):
        return flaw
    lead = job.passage[evidence.start : answer.start].split()[-1:]
    if flaw := pair_flaw(pair.question, pair.answer, "".join(lead)):
        return flaw
    candidate = Candidate(
        pair.question,
        "",
        evidence,
        pair.answer,
        context=attempt.window.span,
        merit=_merit(pair),
        excerpt=own_text(job, attempt.window.span),
        stated=(evidence,),
    )
    return next(filter(None, (clash(candidate, other) for other in attempt.taken)), candidate)


def _merit(pair: Pair) -> float:
    return exp(min(pair.log_probability + 0.15, 0)) * promise(pair.question, pair.answer)


async def _finished(job: Job, draft: Candidate, pool: OptionPool) -> Candidate | str:
    if not pool.sets:
        return "too_few_options" if pool.key else pool.rejected[0].reason
    return await checked(job, replace(draft, key=pool.key), pool)
