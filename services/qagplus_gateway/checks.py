"""Has the scorer read a candidate, and chooses its three wrong options from the pool."""

import asyncio
from dataclasses import replace
from math import exp
from statistics import fmean

from qagplus.sentences import Span, sentence_spans
from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD, DIFFICULTY_MEDIUM
from qagplus.v1.distractor_pb2 import OptionPool, OptionSet
from qagplus.v1.scorer_pb2 import JudgeRequest, ScoreRequest
from qagplus.words import content, presence
from qagplus_gateway.attempts import Job
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate

KEY_CONFIRMED = 0.9
COULD_BE_RIGHT = 0.2
KEY_PICKED = 0.6
_REACH_CHARACTERS = 4_000
_ECHOED = 0.5
_LEAN = {DIFFICULTY_EASY: -0.6, DIFFICULTY_MEDIUM: 0.0, DIFFICULTY_HARD: 1.0}
"""How much a difficulty favours wrong options that echo the paragraph more than the key does: those tempt."""


async def checked(job: Job, candidate: Candidate, pool: OptionPool) -> Candidate | str:
    """The candidate with its wrong options, or the reason to drop it. Options are judged only as they are needed."""
    paragraph = candidate.context.of(job.passage)
    sentences = await asyncio.to_thread(_sentences_around, job.passage, candidate)
    verdicts: dict[str, float] = {}

    async def judged(option: str) -> float:
        text = paragraph if option == pool.key else _bearing_on(option, job.passage, candidate, sentences)
        request = JudgeRequest(passage=text, question=candidate.question, options=[option])
        return (await job.backends.judge(request)).probabilities[0]

    def texts(options: OptionSet) -> list[str]:
        return [pool.wrong[index] for index in options.members]

    def preference(options: OptionSet) -> float:
        closeness = fmean(presence(text, paragraph) for text in texts(options)) - presence(pool.key, paragraph)
        return options.soundness * exp(_LEAN[job.difficulty] * closeness)

    def could_be_right(wrong: list[str]) -> bool:
        return any(verdicts.get(option, 0) >= COULD_BE_RIGHT for option in wrong)

    for options in sorted(pool.sets, key=preference, reverse=True):
        wrong = texts(options)
        if could_be_right(wrong):
            continue
        unjudged = [option for option in (pool.key, *wrong) if option not in verdicts]
        verdicts.update(zip(unjudged, await together(map(judged, unjudged)), strict=True))
        if verdicts[pool.key] < KEY_CONFIRMED:
            return "key_not_confirmed"
        if could_be_right(wrong):
            continue
        item = ScoreRequest(passage=paragraph, question=candidate.question, options=[*wrong, pool.key])
        if (await job.backends.score(item)).probabilities[-1] < KEY_PICKED:
            return "key_not_picked"
        merit = pool.question_soundness * pool.key_soundness * preference(options) * candidate.merit
        return replace(candidate, wrong=tuple(wrong), merit=merit)
    return "second_key"


def _sentences_around(passage: str, candidate: Candidate) -> dict[Span, set[str]]:
    """With their content words. A student who is shown an excerpt sees nothing beyond it."""
    margin = 0 if candidate.excerpt else _REACH_CHARACTERS
    reach = Span(max(candidate.context.start - margin, 0), candidate.context.end + margin)
    sentences = (span.shifted(reach.start) for span in sentence_spans(reach.of(passage)))
    return {span: content(span.of(passage)) for span in sentences}


def _bearing_on(option: str, passage: str, candidate: Candidate, sentences: dict[Span, set[str]]) -> str:
    """What could make a wrong option right: the evidence, and the sentences that echo it most, near and far."""
    own, read = content(option) - content(candidate.question), {candidate.evidence}
    for is_near, least in ((True, 0), (False, _ECHOED * len(own))):
        echoes = {span: len(own & sentences[span]) for span in sentences if span.overlaps(candidate.context) == is_near}
        best = max(echoes, key=lambda span: (echoes[span], span.overlaps(candidate.evidence)), default=None)
        if best and echoes[best] > least and not best.overlaps(candidate.evidence):
            read.add(best)
    return " ".join(span.of(passage) for span in sorted(read))
