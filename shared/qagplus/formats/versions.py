"""Shuffled versions of a quiz, so that neighbours cannot copy letters."""

from __future__ import annotations

from collections import Counter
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
    page: tuple[float, float]
    name: str = ""
    tag: str = ""


def shuffled_versions(quiz: Quiz, count: int, page: tuple[float, float]) -> list[Version]:
    """Version A is `quiz` itself. The others keep its questions in passage order and shuffle their options.

    Each key moves to a letter that it has not had, and of those to the one least used in its version.
    """
    if count == 1:
        return [Version(quiz, page)]
    random = Random(quiz.passage)
    versions = [Version(quiz, page, "Version A")]
    for letter in _VERSION_LETTERS[1:count]:
        shuffled = deepcopy(quiz)
        in_this_version = Counter(_key_place(item) for item in shuffled.items if item.ordered and item.options)
        for index, item in enumerate(shuffled.items):
            if item.ordered or not item.options:
                continue
            in_earlier_versions = Counter(_key_place(version.quiz.items[index]) for version in versions)
            places = random.sample(range(len(item.options)), len(item.options))
            place = min(places, key=lambda place: (in_earlier_versions[place], in_this_version[place]))
            in_this_version[place] += 1
            _shuffle_options(item, place, random)
        versions.append(Version(shuffled, page, f"Version {letter}", f"-{letter}"))
    return versions


def _key_place(item: Item) -> int:
    return [option.correct for option in item.options].index(True)


def _shuffle_options(item: Item, key_place: int, random: Random) -> None:
    options = list(item.options)
    key = options.pop(_key_place(item))
    random.shuffle(options)
    options.insert(key_place, key)
    del item.options[:]
    item.options.extend(options)
