"""What a worksheet and its key say, and how each line looks. Markdown, DOCX and PDF only draw it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from textwrap import shorten
from typing import NamedTuple

from qagplus.formats.catalog import ExportFile
from qagplus.formats.items import (
    UNCHECKED_NOTE,
    answer_of,
    evidence_of,
    key_of,
    lettered,
    stem_of,
    student_evidence,
    student_passage,
)
from qagplus.formats.paragraphs import paragraph_spans
from qagplus.formats.typed import countable_excerpt, openings
from qagplus.formats.versions import Version
from qagplus.v1.common_pb2 import Item, Quiz

MARGIN = 60
GREY = "555555"
LINE_SPACING = 1.35
_WORDS_A_ROW = 3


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
EXCERPT = Style("Excerpt", 11, 14, hang=28)
LATER_STEM = Style("Question after Excerpt", 11, 5, indent=28, bold=True)
WORD_ROW = Style("Words to Complete", 11, 10, indent=28)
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
    files = []
    for tag, name, blocks in (("", "Reading comprehension", _worksheet), ("-key", "Answer key", _key)):
        title = f"{name} · {version.name}" if version.name else name
        files.append(ExportFile(tag, draw(Sheet(title, [[Line(TITLE, title)], *blocks(version.quiz)]))))
    return files


def leads_on(line: Line) -> bool:
    return bool(line.style.heading_level) or line.style is NOTE


def _worksheet(quiz: Quiz) -> Iterator[list[Line]]:
    yield [Line(BLANKS, f"Name {'_' * 42}  Date {'_' * 20}  Score {'_' * 7} / {len(quiz.items)}")]
    if passage := student_passage(quiz):
        yield [Line(HEADING, "Passage")]
    for number, span in enumerate(paragraph_spans(passage), 1):
        yield [Line(PASSAGE, span.of(passage), str(number))]
    yield [Line(HEADING, "Questions")]
    typing = ", or write the missing letters" if any(item.typed_answers for item in quiz.items) else ""
    yield [Line(NOTE, f"Circle the letter of the best answer{typing}.")]
    for number, item in enumerate(quiz.items, 1):
        yield list(_question(f"{number}.", item))


def _question(label: str, item: Item) -> Iterator[Line]:
    if item.excerpt:
        yield Line(EXCERPT, countable_excerpt(item), label)
        yield Line(LATER_STEM, stem_of(item))
    else:
        yield Line(STEM, stem_of(item), label)
    for letter, option in lettered(item):
        yield Line(OPTION, option.text, f"{letter}.")
    if item.typed_answers:
        # The gaps themselves are too narrow to write in.
        words = [opening + "_" * 16 for opening in openings(item)]
        for start in range(0, len(words), _WORDS_A_ROW):
            yield Line(WORD_ROW, ", ".join(words[start : start + _WORDS_A_ROW]))


def _key(quiz: Quiz) -> Iterator[list[Line]]:
    opening = quiz.passage.lstrip().partition("\n")[0]
    yield [Line(NOTE, f"For the passage that begins “{shorten(opening, 70, placeholder='…')}”")]
    if any(item.unchecked for item in quiz.items):
        yield [Line(NOTE, UNCHECKED_NOTE)]
    yield [Line(HEADING, "At a glance")]
    letters = [f"{number}. {key_of(item)[0] if item.options else '–'}" for number, item in enumerate(quiz.items, 1)]
    for start in range(0, len(letters), 10):
        yield [Line(LETTER_ROW, "\t".join(letters[start : start + 10]))]
    yield [Line(HEADING, "Evidence and reasons")]
    spans = paragraph_spans(student_passage(quiz))
    for number, (item, evidence) in enumerate(zip(quiz.items, student_evidence(quiz), strict=True), 1):
        where = next((f"Paragraph {place}. " for place, span in enumerate(spans, 1) if span.overlaps(evidence)), "")
        reasons = [Line(ANSWER, answer_of(item), "–")] if item.typed_answers else _reasons(quiz, item, where)
        yield [Line(STEM, stem_of(item), f"{number}."), *reasons]


def _reasons(quiz: Quiz, item: Item, where: str) -> Iterator[Line]:
    key_letter, key = key_of(item)
    yield Line(ANSWER, f"{key.text.strip()} (correct)", f"{key_letter}.")
    if evidence := evidence_of(quiz, item):
        yield Line(EVIDENCE, where + (key.explanation if evidence in key.explanation else f"“{evidence}”"))
    if key.explanation.strip() and not (evidence and evidence in key.explanation):
        yield Line(REASON, key.explanation)
    for letter, option in lettered(item):
        if not option.correct and option.explanation.strip():
            yield Line(WRONG, option.text, f"{letter}.")
            yield Line(REASON, option.explanation)
