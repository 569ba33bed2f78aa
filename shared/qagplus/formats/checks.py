"""What every exporter may assume of a quiz."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.formats.items import LETTERS

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Item, Quiz


def check_quiz(quiz: Quiz) -> None:
    """Raises InvalidInputError for the first thing that is wrong with `quiz`."""
    if not quiz.passage.strip():
        raise InvalidInputError("The quiz has no passage.")
    if len(quiz.passage) > limits.PASSAGE_CHARACTERS:
        raise InvalidInputError(f"The quiz's passage has more than {limits.PASSAGE_CHARACTERS:,} characters.")
    if len(quiz.items) > limits.ITEMS:
        raise InvalidInputError(f"The quiz has {len(quiz.items):,} items; the limit is {limits.ITEMS}.")
    for number, item in enumerate(quiz.items, 1):
        if fault := _fault(item, len(quiz.passage)):
            raise InvalidInputError(f"Item {number} {fault}.")


def _fault(item: Item, passage_length: int) -> str | None:
    if not item.question.strip():
        return "has no question"
    if not 2 <= len(item.options) <= len(LETTERS):
        return f"must have 2 to {len(LETTERS)} options, not {len(item.options)}"
    if not all(option.text.strip() for option in item.options):
        return "has an empty option"
    if (keys := sum(option.correct for option in item.options)) != 1:
        return f"must have exactly one correct option, not {keys}"
    if not 0 <= item.evidence.start <= item.evidence.end <= passage_length:
        return (
            f"has evidence from {item.evidence.start} to {item.evidence.end},"
            f" which is not a range of the passage's {passage_length} characters"
        )
    return None
