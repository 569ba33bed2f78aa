"""The parts of an item that every format shows."""

from __future__ import annotations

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
    return quiz.passage[item.evidence.start : item.evidence.end]
