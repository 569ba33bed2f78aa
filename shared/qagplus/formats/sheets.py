"""What a worksheet and its key say, and how each line looks. Markdown, DOCX and PDF only draw it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from textwrap import shorten
from typing import NamedTuple

from qagplus.formats.catalog import ExportFile
from qagplus.formats.items import evidence_of, key_of, lettered
from qagplus.formats.paragraphs import paragraph_spans
from qagplus.formats.versions import Version
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import Item, Quiz

MARGIN = 60
GREY = "555555"
LINE_SPACING = 1.35


@dataclass(frozen=True)
class Style:
    """Lengths are in points. A label starts at `indent`, and the text `hang` further in."""

    name: str
    size: float = 11
    space_before: float = 0
    indent: float = 0
    hang: float = 0
    bold: bool = False
    italic: bool = False
    color: str = "000000"
    heading_level: int = 0


TITLE = Style("Heading 1", 20, bold=True, heading_level=1)
HEADING = Style("Heading 2", 13, 16, bold=True, heading_level=2)
BLANKS = Style("Name and Date", 10.5, 16)
NOTE = Style("Note", 10, 2, italic=True, color=GREY)
FOOTER = Style("Footer", 8.5, color=GREY)
PASSAGE = Style("Passage", 11, 7, hang=28)
STEM = Style("Question", 11, 12, hang=28, bold=True)
OPTION = Style("Option", 11, 2.5, indent=28, hang=20)
LETTER_ROW = Style("Letters", 11, 4, bold=True)
ANSWER = Style("Answer", 11, 3, indent=28, hang=20, bold=True)
EVIDENCE = Style("Evidence", 10, 1, indent=48, italic=True)
WRONG = Style("Wrong Option", 10, 4, indent=28, hang=20)
REASON = Style("Reason", 9.5, 0.5, indent=48, color=GREY)


class Line(NamedTuple):
    style: Style
    text: str
    label: str = ""


class Sheet(NamedTuple):
    """One file. The lines of a block stay on one page; a heading or note also stays with the next block."""

    title: str
    blocks: list[list[Line]]


def sheet_files(version: Version, draw: Callable[[Sheet], bytes]) -> list[ExportFile]:
    """The worksheet and the key, each drawn by `draw`."""
    quiz = version.quiz
    spans = paragraph_spans(quiz.passage)
    files = []
    for tag, name, blocks in (("", "Reading comprehension", _worksheet), ("-key", "Answer key", _key)):
        title = f"{name} · {version.name}" if version.name else name
        files.append(ExportFile(tag, draw(Sheet(title, [[Line(TITLE, title)], *blocks(quiz, spans)]))))
    return files


def leads_on(line: Line) -> bool:
    return bool(line.style.heading_level) or line.style is NOTE


def _worksheet(quiz: Quiz, spans: list[Span]) -> Iterator[list[Line]]:
    yield [Line(BLANKS, f"Name {'_' * 42}  Date {'_' * 20}  Score {'_' * 7} / {len(quiz.items)}")]
    yield [Line(HEADING, "Passage")]
    for number, span in enumerate(spans, 1):
        yield [Line(PASSAGE, span.of(quiz.passage), str(number))]
    yield [Line(HEADING, "Questions")]
    yield [Line(NOTE, "Circle the letter of the best answer.")]
    for number, item in enumerate(quiz.items, 1):
        options = (Line(OPTION, option.text, f"{letter}.") for letter, option in lettered(item))
        yield [Line(STEM, item.question, f"{number}."), *options]


def _key(quiz: Quiz, spans: list[Span]) -> Iterator[list[Line]]:
    yield [Line(NOTE, f"For the passage that begins “{shorten(spans[0].of(quiz.passage), 70, placeholder='…')}”")]
    yield [Line(HEADING, "At a glance")]
    letters = [f"{number}. {key_of(item)[0]}" for number, item in enumerate(quiz.items, 1)]
    for start in range(0, len(letters), 10):
        yield [Line(LETTER_ROW, "\t".join(letters[start : start + 10]))]
    yield [Line(HEADING, "Evidence and reasons")]
    for number, item in enumerate(quiz.items, 1):
        yield [Line(STEM, item.question, f"{number}."), *_reasons(quiz, spans, item)]


def _reasons(quiz: Quiz, spans: list[Span], item: Item) -> Iterator[Line]:
    key_letter, key = key_of(item)
    yield Line(ANSWER, f"{key.text.strip()} (correct)", f"{key_letter}.")
    if evidence := evidence_of(quiz, item):
        where = Span(item.evidence.start, item.evidence.end)
        paragraph = next(number for number, span in enumerate(spans, 1) if span.overlaps(where))
        proof = key.explanation if evidence in key.explanation else f"“{evidence}”"
        yield Line(EVIDENCE, f"Paragraph {paragraph}. {proof}")
    if key.explanation.strip() and not (evidence and evidence in key.explanation):
        yield Line(REASON, key.explanation)
    for letter, option in lettered(item):
        if not option.correct and option.explanation.strip():
            yield Line(WRONG, option.text, f"{letter}.")
            yield Line(REASON, option.explanation)
