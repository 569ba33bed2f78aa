"""The parts of an item that every format shows."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Item, Option, Quiz

LETTERS = "ABCDEFGH"


def lettered(item: Item) -> list[tuple[str, Option]]:
    return list(zip(LETTERS, item.options, strict=False))


def key_of(item: Item) -> tuple[str, Option]:
    """The letter of the correct option, and the option."""
    return next((letter, option) for letter, option in lettered(item) if option.correct)


def evidence_of(quiz: Quiz, item: Item) -> str:
    return quiz.passage[item.evidence.start : item.evidence.end].strip()


def opening_words(text: str) -> str:
    """A short name for a passage or stem, free of the punctuation to which formats give a meaning."""
    words = re.findall(r"\w[\w'’-]{0,20}", text[:200])
    return " ".join(words[:8]) + ("…" if len(words) > 8 else "") or "Untitled"


def left_out(number: int, reason: str) -> str:
    return f"Item {number} is left out: {reason}."
