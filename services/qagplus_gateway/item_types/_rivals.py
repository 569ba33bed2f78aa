"""The other words that a student could type into a word that has lost its second half."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from qagplus.passage.english import dictionary

_RAREST_WORD = 200
_RAREST_RIVAL = 100
"""Counts in the dictionary, which gives 50 to words that it never met."""
_RARER_THAN_WORD = 400
_SAME_ENDING_BONUS = 10
_ENDING = re.compile(r"(?:ing|ed|ly|ion|al|(?<!s)s)$")
# No context tells "these" from "those", and the dictionary lacks the British twins of the rest.
_ALWAYS_DOUBTFUL = re.compile(
    r"this|these|those|.{3,}[iy][sz](?:e[sdr]?|ers|ing|ations?)|.*(?:cent|met|lit|theat|fib|calib|meag|somb)(?:er|re)s?"
    r"|(?:defen|offen|licen|preten|practi)[sc](?:e[sd]?|ing)|gr[ae]y.*|t[iy]res?|dis[ck]s?"
)


def kept_letters(word: str) -> int:
    return len(word) // 2


def rivals(word: str, nearby: Collection[str]) -> list[str] | None:
    """Words of its start and length that a student might know, likeliest first; None if it cannot be cut fairly."""
    counts = dictionary()
    if len(word) < 2 or counts.get(word, 0) < _RAREST_WORD or _ALWAYS_DOUBTFUL.fullmatch(word):
        return None
    ending = _ENDING.findall(word)

    def weight(rival: str) -> int:
        return counts[rival] * (_SAME_ENDING_BONUS if ending and _ENDING.findall(rival) == ending else 1)

    alike = [rival for rival in _by_gap()[_gap(word)] if rival != word]
    known = [rival for rival in alike if rival in nearby or weight(rival) * _RARER_THAN_WORD >= counts[word]]
    return sorted(known, key=lambda rival: (-weight(rival), rival))


def _gap(word: str) -> tuple[str, int]:
    return word[: kept_letters(word)], len(word)


@cache
def _by_gap() -> dict[tuple[str, int], list[str]]:
    groups = defaultdict(list)
    for word, count in dictionary().items():
        if count >= _RAREST_RIVAL and word.isalpha():
            groups[_gap(word)].append(word)
    return dict(groups)
