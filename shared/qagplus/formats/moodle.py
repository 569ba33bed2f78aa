"""Moodle XML, for a question bank."""

from xml.etree.ElementTree import Element

from qagplus.formats.bank import Entry, entries_of
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.markup import inline
from qagplus.formats.trees import document, tag
from qagplus.v1.common_pb2 import Option, Quiz


def write(quiz: Quiz) -> Export:
    entries, skipped = entries_of(quiz)
    questions = (_cloze(entry) if entry.item.typed_answers else _multichoice(entry) for entry in entries)
    return Export([ExportFile("", document(tag("quiz", *questions)))], skipped)


def _cloze(entry: Entry) -> Element:
    # A typed answer is part of a word, so it has none of the marks that Cloze gives a meaning.
    prompt = entry.typed_prompt_html(lambda index: f"{{1:SHORTANSWER:={entry.item.typed_answers[index]}}}")
    return tag("question", *_texts(entry, prompt), type="cloze")


def _multichoice(entry: Entry) -> Element:
    return tag(
        "question",
        *_texts(entry, entry.prompt_html),
        tag("defaultgrade", "1"),
        tag("single", "true"),
        tag("shuffleanswers", "false" if entry.item.ordered else "true"),
        tag("answernumbering", "ABCD"),
        *map(_answer, entry.item.options),
        type="multichoice",
    )


def _texts(entry: Entry, prompt: str) -> list[Element]:
    return [
        tag("name", tag("text", entry.name)),
        _html("questiontext", prompt),
        _html("generalfeedback", entry.evidence_html),
    ]


def _answer(option: Option) -> Element:
    feedback = _html("feedback", inline(option.explanation))
    fraction = "100" if option.correct else "0"
    return tag("answer", tag("text", inline(option.text)), feedback, fraction=fraction, format="html")


def _html(name: str, html: str) -> Element:
    return tag(name, tag("text", html), format="html")
