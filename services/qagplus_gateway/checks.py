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
    backends, paragraph = job.backends, candidate.context.of(job.passage)
    verdicts: dict[str, float] = {}
    outside = {} if candidate.excerpt else await asyncio.to_thread(_sentences_outside, job.passage, candidate.context)
    read_afar: set[str] = set()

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
        if unjudged := [option for option in (pool.key, *wrong) if option not in verdicts]:
            request = JudgeRequest(passage=paragraph, question=candidate.question, options=unjudged)
            verdicts.update(zip(unjudged, (await backends.judge(request)).probabilities, strict=True))
        if verdicts[pool.key] < KEY_CONFIRMED:
            return "key_not_confirmed"
        if could_be_right(wrong):
            continue
        unread = [option for option in wrong if option not in read_afar]
        afar = await together(_judged_afar(job, candidate, option, outside) for option in unread)
        verdicts.update((option, max(verdicts[option], each)) for option, each in zip(unread, afar, strict=True))
        read_afar.update(unread)
        if could_be_right(wrong):
            continue
        item = ScoreRequest(passage=paragraph, question=candidate.question, options=[*wrong, pool.key])
        if (await backends.score(item)).probabilities[-1] < KEY_PICKED:
            return "key_not_picked"
        merit = pool.question_soundness * pool.key_soundness * preference(options) * candidate.merit
        return replace(candidate, wrong=tuple(wrong), merit=merit)
    return "second_key"


def _sentences_outside(passage: str, window: Span) -> dict[Span, set[str]]:
    reach = Span(max(window.start - _REACH_CHARACTERS, 0), window.end + _REACH_CHARACTERS)
    sentences = (span.shifted(reach.start) for span in sentence_spans(reach.of(passage)))
    return {span: content(span.of(passage)) for span in sentences if not span.overlaps(window)}


async def _judged_afar(job: Job, candidate: Candidate, option: str, outside: dict[Span, set[str]]) -> float:
    """A sentence outside the window may make a wrong option right. The one that echoes it most is read too."""
    own = content(option) - content(candidate.question)
    echoes = {span: len(own & said) for span, said in outside.items()}
    best = max(echoes, key=echoes.__getitem__, default=None)
    if best is None or echoes[best] <= _ECHOED * len(own):
        return 0.0
    text = " ".join(span.of(job.passage) for span in sorted((best, candidate.evidence)))
    request = JudgeRequest(passage=text, question=candidate.question, options=[option])
    return (await job.backends.judge(request)).probabilities[0]
