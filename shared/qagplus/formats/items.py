"""The parts of an item that every format shows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import TYPE_CHECKING

from qagplus.formats.typed import completed_words
from qagplus.sentences import Span

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Item, Option, Quiz

LETTERS = "ABCDEFGH"
UNCHECKED_NOTE = "No answer model has read the unchecked items: one may have a wrong key or two right options."
_BLANK = "______"


def student_passage(quiz: Quiz) -> str:
    """The passage without what items hide, or "" when every item has its own text."""
    if quiz.items and all(item.excerpt for item in quiz.items):
        return ""
    return "".join(blanked(quiz.passage, quiz.items))


def student_evidence(quiz: Quiz) -> list[Span]:
    """Each item's evidence as a range of `student_passage`."""
    offsets = [0, *accumulate(map(len, blanked(quiz.passage, quiz.items)))]
    return [Span(offsets[item.evidence.start], offsets[item.evidence.end]) for item in quiz.items]


def blanked(passage: str, items: Iterable[Item], part: Span | None = None) -> list[str]:
    """What a student sees in the place of each code point of the passage, or of a `part` of it."""
    part = part or Span(0, len(passage))
    shown = list(part.of(passage))
    for item in items:
        for piece in item.hidden:
            start, end = piece.start, piece.end
            if item.type == "insertion":
                start, end = _with_its_space(passage, start, end)
            places = range(max(start, part.start), min(end, part.end))
            for place in places:
                shown[place - part.start] = _blank(item.type, passage[place], first=place == places.start)
    return shown


def _with_its_space(passage: str, start: int, end: int) -> Span:
    if " " in (passage[start], passage[end - 1]):
        return Span(start, end)
    if passage.startswith(" ", end):
        return Span(start, end + 1)
    return Span(start - passage.endswith(" ", 0, start), end)


def _blank(type: str, character: str, *, first: bool) -> str:
    if type == "complete_words":
        return character if character.isspace() else "_"
    return _BLANK if first and type != "insertion" else ""


def stem_of(item: Item) -> str:
    return f"(Unchecked) {item.question}" if item.unchecked else item.question


def lettered(item: Item) -> list[tuple[str, Option]]:
    return list(zip(LETTERS, item.options, strict=False))


def key_of(item: Item) -> tuple[str, Option]:
    """The letter of the correct option, and the option."""
    return next((letter, option) for letter, option in lettered(item) if option.correct)


def answer_of(item: Item) -> str:
    """The key in words: a letter and its option, or the completed words."""
    if item.typed_answers:
        return completed_words(item)
    letter, key = key_of(item)
    return f"{letter}. {key.text}"


def evidence_of(quiz: Quiz, item: Item) -> str:
    return quiz.passage[item.evidence.start : item.evidence.end].strip()


def opening_words(text: str) -> str:
    """A short name for a passage or stem, free of the punctuation to which formats give a meaning."""
    words = re.findall(r"\w[\w'’-]{0,20}", text[:200])
    return " ".join(words[:8]) + ("…" if len(words) > 8 else "") or "Untitled"


def title_of(quiz: Quiz) -> str:
    return opening_words(student_passage(quiz) or "".join(item.excerpt for item in quiz.items[:1]))


def left_out(number: int, reason: str) -> str:
    return f"Item {number} is left out: {reason}."
