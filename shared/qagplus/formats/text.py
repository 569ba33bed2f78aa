"""Plain text, for a terminal or a file: the passage, the items, then the key."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import evidence_of, key_of, lettered

if TYPE_CHECKING:
    from qagplus.formats.versions import Version
    from qagplus.v1.common_pb2 import Item, Quiz


def write(version: Version) -> Export:
    quiz = version.quiz
    items = (item_text(number, item) for number, item in enumerate(quiz.items, 1))
    blocks = filter(None, [version.name, quiz.passage.strip(), *items, key_text(quiz)])
    return Export([ExportFile("", ("\n\n".join(blocks) + "\n").encode())])


def item_text(number: int, item: Item) -> str:
    """The numbered stem and its lettered options, without a final newline."""
    margin = " " * len(f"{number}. ")
    options = (_hanging(f"{margin}{letter}. ", option.text) for letter, option in lettered(item))
    return "\n".join([_hanging(f"{number}. ", item.question), *options])


def key_text(quiz: Quiz) -> str:
    """Each item's letter, answer and evidence under a heading, without a final newline."""
    lines = ["Answer key"]
    for number, item in enumerate(quiz.items, 1):
        letter, key = key_of(item)
        lines.append(_hanging(f"{number}. {letter}. ", key.text))
        if evidence := evidence_of(quiz, item):
            lines.append(_hanging(" " * len(f"{number}. ") + "Evidence: ", evidence))
    return "\n".join(lines)


def _hanging(label: str, text: str) -> str:
    return label + ("\n" + " " * len(label)).join(text.splitlines())
