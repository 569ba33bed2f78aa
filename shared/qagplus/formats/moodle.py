"""Moodle XML, for a question bank."""

from xml.etree.ElementTree import Element

from qagplus.formats.bank import Entry, entries_of
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.markup import inline
from qagplus.formats.trees import document, tag
from qagplus.v1.common_pb2 import Option, Quiz


def write(quiz: Quiz) -> Export:
    entries, skipped = entries_of(quiz)
    return Export([ExportFile("", document(tag("quiz", *map(_question, entries))))], skipped)


def _question(entry: Entry) -> Element:
    return tag(
        "question",
        tag("name", tag("text", entry.name)),
        _html("questiontext", entry.prompt_html),
        _html("generalfeedback", entry.evidence_html),
        tag("defaultgrade", "1"),
        tag("single", "true"),
        tag("shuffleanswers", "false" if entry.item.ordered else "true"),
        tag("answernumbering", "ABCD"),
        *map(_answer, entry.item.options),
        type="multichoice",
    )


def _answer(option: Option) -> Element:
    feedback = _html("feedback", inline(option.explanation))
    fraction = "100" if option.correct else "0"
    return tag("answer", tag("text", inline(option.text)), feedback, fraction=fraction, format="html")


def _html(name: str, html: str) -> Element:
    return tag(name, tag("text", html), format="html")
