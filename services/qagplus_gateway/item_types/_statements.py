"""Statements that the writer makes about a window, kept when the scorer reads them the same way."""

import random
import re
from dataclasses import dataclass
from math import exp

from qagplus import limits
from qagplus.sentences import Span
from qagplus.v1.distractor_pb2 import (
    TASK_FALSE_STATEMENT,
    TASK_NOT_GIVEN_STATEMENT,
    TASK_TRUE_STATEMENT,
    Cue,
    Part,
    Task,
)
from qagplus.v1.scorer_pb2 import VerifyRequest
from qagplus.words import contains, content, presence, words
from qagplus_gateway.attempts import Attempt, Job
from qagplus_gateway.item_types._word_classes import AUXILIARIES, classes, tags
from qagplus_gateway.screening import wording_flaw

TRUE, FALSE, NOT_GIVEN = TASK_TRUE_STATEMENT, TASK_FALSE_STATEMENT, TASK_NOT_GIVEN_STATEMENT
_VERDICT = {TRUE: "supported", FALSE: "contradicted", NOT_GIVEN: "unstated"}
_SURE = 0.93
_LEAST_LOG_PROBABILITY = {TRUE: -0.62, FALSE: -0.76, NOT_GIVEN: -0.85}
_LEAST_ECHO = {TRUE: 0.75, FALSE: 0.5, NOT_GIVEN: 0.3}
_MOST_WORDS = {TRUE: 22, FALSE: 13, NOT_GIVEN: 22}
"""A long false statement has often had its subject changed, and is then merely not given."""
_SUPERLATIVE = re.compile(r"\b(most|main|first|only|any other|than other|the \w+est)\b")
_CLAUSE_OPENING = re.compile(r"(By|Because|To|Through|With|That)\b")
_LEAST_CONTENT_WORDS = 6
_LOOSE_OPENING = re.compile(r"(He|She|It|They|His|Her|Its|Their|This|These|That|Those|Such|I|We|You|My|Our|Your)\b")


@dataclass(frozen=True)
class Statement:
    kind: Task.ValueType
    sentence: Span
    text: str
    merit: float


def free_sentences(job: Job, attempt: Attempt) -> list[Span]:
    """Those that say enough and that no item has used, in seeded order, with the untried ones first."""
    stated = [span for item in attempt.taken for span in item.stated]
    free = [
        sentence
        for sentence in attempt.window.sentences
        if len(content(sentence.of(job.passage))) >= _LEAST_CONTENT_WORDS and not any(map(sentence.overlaps, stated))
    ]
    random.Random(attempt.seed).shuffle(free)
    return sorted(free, key=lambda sentence: sentence in attempt.tried)


async def statements(job: Job, attempt: Attempt, wanted: list[tuple[Task.ValueType, Span]]) -> list[Statement | str]:
    """One for each kind and sentence, or the reason why there is none."""
    paragraph = attempt.window.span.of(job.passage)
    cues = [Cue(task=kind, sentence=sentence.of(job.passage)) for kind, sentence in wanted[: limits.QUESTIONS]]
    parts = await job.backends.parts(paragraph, cues, attempt.seed)
    free = free_sentences(job, attempt)
    return await confirmed(
        job, paragraph, [_screened(job, attempt, cue, part, free) for cue, part in zip(cues, parts, strict=True)]
    )


async def confirmed(job: Job, text: str, results: list[Statement | str], sure: float = _SURE) -> list[Statement | str]:
    written = [each for each in results if isinstance(each, Statement)]
    if not written:
        return results
    response = await job.backends.verify(VerifyRequest(passage=text, statements=[each.text for each in written]))
    agreed = {
        each: getattr(verdict, _VERDICT[each.kind]) >= sure
        for each, verdict in zip(written, response.verdicts, strict=True)
    }
    return [each if isinstance(each, str) or agreed[each] else "key_not_confirmed" for each in results]


def _screened(job: Job, attempt: Attempt, cue: Cue, part: Part, free: list[Span]) -> Statement | str:
    text, window = part.text, attempt.window.span
    paragraph = window.of(job.passage)
    if not 4 <= len(text.split()) <= _MOST_WORDS[cue.task]:
        return "malformed"
    if part.log_probability < _LEAST_LOG_PROBABILITY[cue.task]:
        return "unlikely_statement"
    if _LOOSE_OPENING.match(text) or ("speaker" in text and "speaker" not in paragraph):
        return "unfocused_stem"
    if _CLAUSE_OPENING.match(text) or not any(map(_may_be_finite, words(text)[1:])):
        return "malformed"
    if cue.task == NOT_GIVEN and _SUPERLATIVE.search(text):
        return "guessable"
    if contains(paragraph, text):
        return "copied"
    # The writer often strays from the cue's sentence, and the reason must quote the right one.
    sentence = max(attempt.window.sentences, key=lambda each: presence(text, each.of(job.passage)))
    if sentence not in free or presence(text, sentence.of(job.passage)) < _LEAST_ECHO[cue.task]:
        return "off_its_sentence"
    flaw = wording_flaw(text, paragraph, sentence.shifted(-window.start))
    return flaw or Statement(cue.task, sentence, text, exp(min(part.log_probability + 0.35, 0)))


def _may_be_finite(word: str) -> bool:
    return word in AUXILIARIES or "VBD" in tags(word) or (classes(word) == {"verb"} and "VBG" not in tags(word))
