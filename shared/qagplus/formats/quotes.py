"""Finds the reasons that give away what another item hides. Students read reasons as feedback."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy

from qagplus.v1.common_pb2 import Item, Quiz

# A reason quotes a piece when it shares this many characters with the passage, the piece's middle among them.
_QUOTE = 20


def without_telling_reasons(quiz: Quiz) -> Iterator[Item]:
    """A copy of each item, less any reason that quotes a piece which another item hides."""
    passage = quiz.passage
    hiders: defaultdict[str, set[int]] = defaultdict(set)
    for index, item in enumerate(quiz.items):
        for piece in item.hidden:
            middle = (piece.start + piece.end) // 2
            for quote in _quotes(passage[max(middle + 1 - _QUOTE, 0) : middle + _QUOTE]):
                hiders[quote].add(index)
    for index, item in enumerate(map(deepcopy, quiz.items)):
        for option in item.options:
            if any(hiders[quote] != {index} for quote in hiders.keys() & _quotes(option.explanation)):
                option.explanation = ""
        yield item


def _quotes(text: str) -> set[str]:
    return {text[start : start + _QUOTE] for start in range(len(text) + 1 - _QUOTE)}
