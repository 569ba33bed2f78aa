"""Finds words worth asking about, and words that could stand beside them as options."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from qagplus.passage.english import dictionary, rarity
from qagplus.sentences import Span
from qagplus.words import content
from qagplus_gateway.attempts import Attempt, Job
from qagplus_gateway.item_types._word_classes import classes, tags

_WORD = re.compile(r"(?<![\w'’-])[a-z]{5,20}(?![\w'’-])")
_ROOT_LETTERS = 5
_NOUN_HANDICAP, _AMBIGUITY_HANDICAP = 0.7, 0.4
"""A noun is often a thing or a term, with no synonym, and a word of several classes is easily misread."""


@dataclass(frozen=True)
class Word:
    text: str
    place: Span
    sentence: Span


def words_of(job: Job, attempt: Attempt, aimed_rarity: float) -> list[Word]:
    """The untried words that the window has once, in seeded order, with the likeliest to make an item first."""
    chooser, window = random.Random(attempt.seed), attempt.window.span.of(job.passage).lower()

    def handicap(word: Word) -> float:
        kinds = classes(word.text)
        unfit = _NOUN_HANDICAP * ("noun" in kinds) + _AMBIGUITY_HANDICAP * (len(kinds) > 1)
        return abs(rarity(word.text) - aimed_rarity) + unfit + 0.5 * chooser.random()

    return sorted((word for word in _untried(job, attempt) if window.count(word.text) == 1), key=handicap)


def distinct_words(options: Iterable[str], *others: str) -> list[str]:
    """Options that are English words in a form that each of the `others` can have, with a root of their own."""
    kept: list[str] = []
    forms = frozenset.intersection(*map(tags, others))
    for option in options:
        fits = option in dictionary() and tags(option) & forms
        if fits and not any(_share_root(option, other) for other in (*others, *kept)):
            kept.append(option)
    return kept


def _untried(job: Job, attempt: Attempt) -> Iterator[Word]:
    for sentence in attempt.window.sentences:
        for match in _WORD.finditer(job.passage, *sentence):
            if Span(*match.span()) not in attempt.tried and match[0] in dictionary() and tags(match[0]):
                yield Word(match[0], Span(*match.span()), sentence)


def _share_root(first: str, second: str) -> bool:
    left, right = ({stem[:_ROOT_LETTERS] for stem in content(text)} for text in (first, second))
    return bool(left & right) or first in second or second in first
