"""Runs a type whose only model call is `rate`, with a model that prefers the author's words."""

import asyncio
from pathlib import Path

from qagplus.exams import EXAMS, NO_EXAM
from qagplus.sentences import Span, sentence_spans
from qagplus.v1.common_pb2 import DIFFICULTY_MEDIUM
from qagplus_gateway.attempts import Attempt, Job
from qagplus_gateway.planning import Window

EXAMPLES = [path.read_text(encoding="utf-8") for path in sorted((Path(__file__).parents[3] / "examples").glob("*.txt"))]


class Rater:
    """The first ending, which is the key's, wins by 20, except over endings that hold the `rival`."""

    def __init__(self, rival=None):
        self.rival, self.calls = rival, []

    async def rate(self, start, endings):
        self.calls.append((start, endings))
        return [-5.0] + [-6.0 if self.rival and self.rival in ending else -25.0 for ending in endings[1:]]


def written(item_type, passage, exam="toeic", rater=None, window=None, wanted=3, seed=0, tried=(), taken=()):
    window = window or Window(Span(0, len(passage)), tuple(sentence_spans(passage)))
    job = Job(rater or Rater(), passage, DIFFICULTY_MEDIUM, EXAMS.get(exam, NO_EXAM))
    return asyncio.run(item_type.write(job, Attempt(window, wanted, seed, tuple(tried), tuple(taken))))
