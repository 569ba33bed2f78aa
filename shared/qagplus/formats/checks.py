"""What every exporter may assume of a quiz."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.formats.items import LETTERS

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Item, Quiz


_FIELD_CHARACTERS = 10_000
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], " ") | dict.fromkeys(
    map(ord, "\n\u2028\u2029"), "\n"
)


def without_controls(quiz: Quiz) -> Quiz:
    """A copy with a space for each control character, most of which XML forbids. Offsets stay as they were."""
    quiz = deepcopy(quiz)
    quiz.passage = quiz.passage.translate(_CONTROLS)
    for item in quiz.items:
        item.question = item.question.translate(_CONTROLS)
        for option in item.options:
            option.text = option.text.translate(_CONTROLS)
            option.explanation = option.explanation.translate(_CONTROLS)
    return quiz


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
    texts = [item.question, *(text for option in item.options for text in (option.text, option.explanation))]
    if max(item.evidence.end - item.evidence.start, *map(len, texts)) > _FIELD_CHARACTERS:
        return f"has a question, option, explanation or evidence of more than {_FIELD_CHARACTERS:,} characters"
    return None
