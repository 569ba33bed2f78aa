"""Shuffled versions of a quiz, so that neighbours cannot copy letters."""

from __future__ import annotations

from copy import deepcopy
from random import Random
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Item, Quiz

_VERSION_LETTERS = "ABCD"
MOST_VERSIONS = len(_VERSION_LETTERS)


class Version(NamedTuple):
    """A quiz as one group of students gets it. `name` is "Version B", or empty when there is no other."""

    quiz: Quiz
    name: str = ""
    tag: str = ""


def shuffled_versions(quiz: Quiz, count: int) -> list[Version]:
    """Version A is `quiz` itself. The others keep its questions in passage order and move their options."""
    if count == 1:
        return [Version(quiz)]
    versions = [Version(quiz, "Version A")]
    for turn, letter in enumerate(_VERSION_LETTERS[1:count]):
        shuffled = deepcopy(quiz)
        for item in shuffled.items:
            if not item.ordered:
                _move_options(item, turn)
        versions.append(Version(shuffled, f"Version {letter}", f"-{letter}"))
    return versions


def _move_options(item: Item, turn: int) -> None:
    """Rotates by a step that the item has not had in an earlier version, so the key always lands on a new letter."""
    options = list(item.options)
    steps = Random(item.question).sample(range(1, len(options)), len(options) - 1)
    step = [*steps, 0][turn % len(options)]
    del item.options[:]
    item.options.extend(options[step:] + options[:step])
