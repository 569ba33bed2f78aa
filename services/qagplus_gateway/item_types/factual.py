"""One try at a window: pairs from the generator, options from the distractor service, verdicts from the scorer."""

import asyncio
import re
from dataclasses import replace
from math import exp

from qagplus import limits
from qagplus.passage.english import dictionary
from qagplus.sentences import Span
from qagplus.v1 import common_pb2
from qagplus.v1.distractor_pb2 import AnsweredQuestion, WriteOptionsRequest
from qagplus.v1.generator_pb2 import GeneratePairsRequest, Pair
from qagplus.words import content, has_narrator
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate, clash
from qagplus_gateway.checks import checked

HIDES_TEXT = False
_MOST_WRITTEN = 4
"""Bounds the distractor service's memory."""
_LEAST_AGREEMENT = 0.4
_LEAST_LOG_PROBABILITY = -0.47


async def write(job: Job, attempt: Attempt) -> Outcome:
    """Each stage costs more than the one before, so each gets only the best of what that one let through."""
    backends, difficulty = job.backends, job.difficulty
    outcome, paragraph = Outcome(), attempt.window.span.of(job.passage)
    to_write = min(attempt.wanted + 1, _MOST_WRITTEN)
    pairs = (await backends.pairs(_pairs_request(paragraph, attempt, 2 * to_write + 2))).pairs
    candidates: list[Candidate] = []
    answers: dict[Candidate, Span] = {}
    for pair in sorted(pairs, key=_promise, reverse=True):
        answer = Span(pair.span.start, pair.span.end).shifted(attempt.window.span.start)
        outcome.tried.append(answer)
        result = await asyncio.to_thread(_screened, pair, answer, paragraph, attempt)
        if isinstance(result, str):
            outcome.rejections.append(result)
        elif len(candidates) < limits.QUESTIONS and all(result.question != other.question for other in candidates):
            candidates.append(result)
            answers[result] = answer
    if not candidates:
        return outcome
    questions = [AnsweredQuestion(question=each.question, answer=each.answer) for each in candidates]
    request = WriteOptionsRequest(
        paragraph=paragraph, questions=questions, difficulty=difficulty, seed=attempt.seed, best=to_write
    )
    checks = []
    for candidate, pool in zip(candidates, (await backends.options(request)).pools, strict=True):
        if pool.sets:
            checks.append(checked(backends, paragraph, replace(candidate, key=pool.key), pool, difficulty))
        elif not pool.key and pool.rejected[0].reason == "not_among_best":
            outcome.tried.remove(answers[candidate])
        else:
            outcome.rejections.append("too_few_options" if pool.key else pool.rejected[0].reason)
    for result in await together(checks):
        if isinstance(result, str):
            outcome.rejections.append(result)
        else:
            outcome.passed.append(result)
    return outcome


def _pairs_request(paragraph: str, attempt: Attempt, count: int) -> GeneratePairsRequest:
    window = attempt.window

    def inside(spans: list[Span]) -> list[common_pb2.Span]:
        shifted = (span.shifted(-window.span.start) for span in spans if span.overlaps(window.span))
        return [common_pb2.Span(start=max(start, 0), end=min(end, len(paragraph))) for start, end in shifted]

    unused = [each for each in window.sentences if not any(each.overlaps(item.evidence) for item in attempt.taken)]
    focus = (
        unused if len(unused) >= attempt.wanted and len(attempt.tried) < 2 * len(window.sentences) else window.sentences
    )
    return GeneratePairsRequest(
        paragraph=paragraph,
        count=count,
        seed=attempt.seed,
        focus=inside(list(focus)),
        avoid=inside(list(attempt.tried)),
    )


def _promise(pair: Pair) -> float:
    """From 0 to 1. A question is sounder the surer its decoder was, and a long answer makes a key easy to guess."""
    return exp(min(pair.log_probability + 0.15, 0)) * 0.95 ** max(len(pair.answer.split()) - 9, 0)


def _screened(pair: Pair, answer: Span, paragraph: str, attempt: Attempt) -> Candidate | str:
    evidence = next((sentence for sentence in attempt.window.sentences if sentence.overlaps(answer)), None)
    # A refined answer that shares words with the sampled one is the same answer, cut better.
    if evidence is None or pair.agreement <= (0 if pair.refined else _LEAST_AGREEMENT):
        return "answer_not_confirmed"
    if max(len(pair.question), len(pair.answer)) > limits.QUESTION_CHARACTERS:
        return "too_long"
    if pair.log_probability < _LEAST_LOG_PROBABILITY:
        return "unlikely_question"
    if _invents_words(pair.question, paragraph):
        return "invented_word"
    if _misplaces_narrator(pair.question, paragraph, evidence.shifted(-attempt.window.span.start)):
        return "wrong_narrator"
    candidate = Candidate(pair.question, "", evidence, pair.answer, context=attempt.window.span, merit=_promise(pair))
    return next(filter(None, (clash(candidate, other) for other in attempt.taken)), candidate)


def _invents_words(question: str, paragraph: str) -> bool:
    """Whether it has a name, a number or a non-word that the paragraph lacks."""
    known = content(paragraph)
    new = [
        word
        for word in re.findall(r"\w+", question)[1:]
        if content(word) - known and word.lower() not in paragraph.lower()
    ]
    return any(not word.islower() or word not in dictionary() for word in new)


def _misplaces_narrator(question: str, paragraph: str, evidence: Span) -> bool:
    """The generator calls anyone in a story "the narrator". That needs a first person outside quotation marks."""
    mention = re.search(r"narrator(['’]s)?", question)
    # "The narrator's uncle" may be introduced in any sentence; what the narrator does must be in the evidence.
    return bool(mention and not (has_narrator(paragraph) if mention[1] else has_narrator(paragraph, *evidence)))
