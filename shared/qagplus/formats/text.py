"""Plain text, for a terminal or a file: the passage, the items, then the key."""

from __future__ import annotations

from textwrap import indent
from typing import TYPE_CHECKING

from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import UNCHECKED_NOTE, answer_of, evidence_of, lettered, stem_of, student_passage

if TYPE_CHECKING:
    from qagplus.formats.versions import Version
    from qagplus.v1.common_pb2 import Item, Quiz


def write(version: Version) -> Export:
    quiz = version.quiz
    items = (item_text(number, item) for number, item in enumerate(quiz.items, 1))
    blocks = filter(None, [version.name, student_passage(quiz).strip(), *items, key_text(quiz)])
    return Export([ExportFile("", ("\n\n".join(blocks) + "\n").encode())])


def item_text(number: int, item: Item) -> str:
    """The number, any excerpt, the stem and its lettered options, without a final newline."""
    margin = " " * len(f"{number}. ")
    options = (_hanging(f"{margin}{letter}. ", option.text) for letter, option in lettered(item))
    prompt = f"{item.excerpt.strip()}\n\n{stem_of(item)}" if item.excerpt else stem_of(item)
    return "\n".join([_hanging(f"{number}. ", prompt), *options])


def key_text(quiz: Quiz) -> str:
    """Each item's letter, answer and evidence under a heading, without a final newline."""
    lines = ["Answer key"]
    for number, item in enumerate(quiz.items, 1):
        lines.append(_hanging(f"{number}. ", answer_of(item) + (" (unchecked)" if item.unchecked else "")))
        if evidence := evidence_of(quiz, item):
            lines.append(_hanging(" " * len(f"{number}. ") + "Evidence: ", evidence))
    if any(item.unchecked for item in quiz.items):
        lines.append(UNCHECKED_NOTE)
    return "\n".join(lines)


def _hanging(label: str, text: str) -> str:
    return label + indent("\n".join(text.splitlines()), " " * len(label)).removeprefix(" " * len(label))
