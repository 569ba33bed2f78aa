"""What every exporter may assume of a quiz."""

from __future__ import annotations

import re
from copy import deepcopy
from typing import TYPE_CHECKING

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.formats.items import LETTERS
from qagplus.formats.typed import GAP

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Item, Quiz


_FIELD_CHARACTERS = 10_000
_PIECES = 50
_TYPED_ANSWER = re.compile(r"(?:[^\W_]|['’-]){1,50}")
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], " ") | dict.fromkeys(
    map(ord, "\n\u2028\u2029"), "\n"
)


def without_controls(quiz: Quiz) -> Quiz:
    """A copy with a space for each control character, most of which XML forbids. Offsets stay as they were."""
    quiz = deepcopy(quiz)
    quiz.passage = quiz.passage.translate(_CONTROLS)
    for item in quiz.items:
        item.question = item.question.translate(_CONTROLS)
        item.excerpt = item.excerpt.translate(_CONTROLS)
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
    if item.excerpt.isspace():
        return "has an excerpt of white space alone"
    if max(len(item.hidden), len(item.typed_answers)) > _PIECES:
        return f"has more than {_PIECES} hidden pieces or typed answers"
    if fault := _typing_fault(item) if item.typed_answers else _choice_fault(item):
        return fault
    for name, span, least in [("evidence", item.evidence, 0), *(("a hidden piece", piece, 1) for piece in item.hidden)]:
        if not 0 <= span.start <= span.end - least <= passage_length - least:
            return (
                f"has {name} from {span.start} to {span.end},"
                f" which is not a range of the passage's {passage_length} characters"
            )
    texts = [item.question, item.excerpt, *(text for each in item.options for text in (each.text, each.explanation))]
    hidden = sum(piece.end - piece.start for piece in item.hidden)
    if max(item.evidence.end - item.evidence.start, hidden, *map(len, texts)) > _FIELD_CHARACTERS:
        return (
            "has a question, excerpt, option, explanation, evidence or hidden text"
            f" of more than {_FIELD_CHARACTERS:,} characters"
        )
    return None


def _choice_fault(item: Item) -> str | None:
    if not 2 <= len(item.options) <= len(LETTERS):
        return f"must have 2 to {len(LETTERS)} options, not {len(item.options)}"
    if not all(option.text.strip() for option in item.options):
        return "has an empty option"
    if (keys := sum(option.correct for option in item.options)) != 1:
        return f"must have exactly one correct option, not {keys}"
    return None


def _typing_fault(item: Item) -> str | None:
    if item.options:
        return "has both options and typed answers"
    if (gaps := len(GAP.findall(item.excerpt))) != len(item.typed_answers):
        return f"must have one typed answer for each of its excerpt's {gaps} gaps, not {len(item.typed_answers)}"
    if not all(map(_TYPED_ANSWER.fullmatch, item.typed_answers)):
        return "has a typed answer that is not part of a word"
    return None
