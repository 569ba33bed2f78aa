"""Runs an item type that hides text on every window of a passage, with a stand-in for the language model."""

import asyncio
from pathlib import Path

from qagplus import limits
from qagplus.exams import EXAMS
from qagplus.passage import clean_passage
from qagplus.v1.common_pb2 import DIFFICULTY_MEDIUM
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.planning import windows

EXAMPLES = [clean_passage(path.read_text("utf-8")) for path in sorted(Path(__file__).parents[3].glob("examples/*.txt"))]


class Reciter:
    """Finds a text likely only if one of its sources has it."""

    def __init__(self, *sources):
        self.sources, self.calls = [" ".join(source.split()) for source in sources], []

    async def rate(self, start, endings):
        assert len(start) <= limits.PARAGRAPH_CHARACTERS and 1 <= len(endings) <= limits.SCORED_OPTIONS
        self.calls.append((start, endings))
        texts = [" ".join((start + ending).split()) for ending in endings]
        return [-1.0 if any(text in source for source in self.sources) else -20.0 for text in texts]


class Indifferent(Reciter):
    async def rate(self, start, endings):
        return [-5.0 for _ in await super().rate(start, endings)]


def written(item_type, passage, model=None, *, exam="toefl", seed=0, tried=(), taken=(), wanted=2):
    job, total = Job(model or Reciter(passage), passage, DIFFICULTY_MEDIUM, EXAMS[exam]), Outcome()
    for window in windows(passage):
        outcome = asyncio.run(item_type.write(job, Attempt(window, wanted, seed, tuple(tried), tuple(taken))))
        assert len(outcome.passed) <= wanted
        total.add([*outcome.passed, *outcome.rejections]).tried.extend(outcome.tried)
    return total
