"""What an item type is given for one try at a window, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from qagplus.exams import Exam
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import RECIPE_VERIFIED, Difficulty, Recipe
from qagplus_gateway.backends import Backends
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.planning import Window


@dataclass(frozen=True)
class Job:
    """What stays the same throughout a quiz."""

    backends: Backends
    passage: str
    difficulty: Difficulty.ValueType
    exam: Exam
    recipe: Recipe.ValueType = RECIPE_VERIFIED


@dataclass(frozen=True)
class Attempt:
    window: Window
    wanted: int
    seed: int
    tried: tuple[Span, ...]
    """What earlier outcomes on this window listed, so that it is not tried again."""
    taken: tuple[Candidate, ...]
    """Items that a new one must not clash with."""


@dataclass
class Outcome:
    passed: list[Candidate] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)
    tried: list[Span] = field(default_factory=list)

    def add(self, results: Iterable[Candidate | str]) -> "Outcome":
        """A string is the reason why a candidate was dropped."""
        for result in results:
            if isinstance(result, str):
                self.rejections.append(result)
            else:
                self.passed.append(result)
        return self
