"""Worksheets and keys, read back with markdown-it, mammoth and PDFium."""

import re
from io import BytesIO

import mammoth
import pypdfium2
import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt

from tests.qagplus.formats.exam_quiz import REMOVED, exam_quiz, only
from tests.qagplus.formats.quizzes import (
    AWKWARD,
    EVIDENCE,
    PASSAGE,
    awkward_quiz,
    awkward_texts,
    exported,
    long_quiz,
    printed_items,
    quiz_saying,
    shown,
    words,
)


def read_markdown(data):
    return shown(MarkdownIt().enable(["table", "strikethrough"]).render(data.decode()))


def read_docx(data):
    return shown(mammoth.convert_to_html(BytesIO(data)).value)


def read_pdf(data):
    pages = (page.get_textpage().get_text_bounded(bottom=50) for page in pypdfium2.PdfDocument(data))
    return words(" ".join(pages))


READERS = {"markdown": read_markdown, "docx": read_docx, "pdf": read_pdf}
every_format = pytest.mark.parametrize("format", READERS)


def read(quiz, format, **options):
    return {tag: READERS[format](data) for tag, data in exported(quiz, format, **options).items()}


@every_format
def test_the_worksheet_has_the_passage_and_items_and_ends_there(format):
    worksheet = read(awkward_quiz(), format)[""]
    assert re.match(r"Reading comprehension Name _+ Date _+ Score _+ / 4 Passage", worksheet)
    assert " ".join(f"{number} {text}" for number, text in enumerate(PASSAGE.split("\n\n"), 1)) in worksheet
    assert worksheet.endswith(printed_items(awkward_quiz()))


@every_format
def test_the_worksheet_does_not_depend_on_the_key(format):
    quiz = awkward_quiz()
    for item in quiz.items:
        item.ClearField("evidence")
        for place, option in enumerate(item.options):
            option.correct, option.explanation = place == 0, ""
    assert read(quiz, format)[""] == read(awkward_quiz(), format)[""]


@every_format
def test_the_key_has_letters_evidence_and_reasons(format):
    key = read(awkward_quiz(), format)["-key"]
    assert "1. B 2. C 3. B 4. H" in key.replace(" · ", " ")
    assert f"B. {AWKWARD} (correct) Paragraph 2. “{EVIDENCE}” Reason 2 <holds> & stands. A. =E=mc2 Reason 1" in key


def test_evidence_that_the_reason_quotes_is_printed_once():
    quiz = quiz_saying("Bo left.")
    quiz.items[0].options[1].explanation = "The passage says: Bo left."
    assert "(correct) Paragraph 1. The passage says: Bo left. A. Wrong" in read(quiz, "markdown")["-key"]


@every_format
def test_each_version_has_a_key_that_fits_it(format):
    sheets = read(awkward_quiz(), format, versions=2)
    assert list(sheets) == ["", "-key", "-B", "-B-key"]
    letters = []
    for version, tag in (("A", ""), ("B", "-B")):
        assert f"Version {version}" in sheets[tag]
        assert f"Version {version}" in sheets[f"{tag}-key"]
        letters += re.findall(r"([A-H])\. Thing 7 \(correct\)", sheets[f"{tag}-key"])
        assert f"{letters[-1]}. Thing 7" in sheets[tag]
    assert len(set(letters)) == 2


@every_format
def test_a_long_passage_is_printed_whole(format):
    quiz = long_quiz(" ")
    worksheet = read(quiz, format)[""]
    assert re.findall(r"Part (?:\d+ )?(\d+) opens", worksheet) == [str(number) for number in range(60)]
    assert worksheet.count("tide") == quiz.passage.count("tide")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(awkward_texts)
def test_any_text_stays_text_in_markdown(text):
    quiz = quiz_saying(text)
    sheets = read(quiz, "markdown")
    assert sheets[""].endswith(printed_items(quiz))
    assert f"B. {words(text)} (correct)" in sheets["-key"]


@every_format
def test_an_exam_worksheet_has_excerpts_and_gaps_and_hides_their_text(format):
    worksheet = read(exam_quiz(), format)[""]
    for part in (
        "Passage 1 ______, the lamp",
        "2 The tower stood on a rock. There he bought oil. 3",
        "1. ______, the lamp burned on. Ships passed safely. Which choice fits the gap? A. Thus",
        "A. True B. False C. Not Given 3. [1] The tower",
        "4. (Unchecked) Which is written as in the passage? A. rock. There B. rock, there C. rock there D. rock. there",
        "They mi_ _ _ find peo_ _ _ asleep there. Fill in the missing letters. mi____",
    ):
        assert part in worksheet
    assert [worksheet.count(text) for text in ("Nevertheless", REMOVED, "might", "people")] == [1, 1, 0, 0]


@every_format
def test_an_exam_key_has_the_hidden_text(format):
    key = read(exam_quiz(), format)["-key"]
    for part in (
        "Paragraph 1. It reads: Nevertheless",
        f"B. [2] (correct) Paragraph 2. “{REMOVED}”",
        "4. (Unchecked) Which",
        "No answer model has read",
        "mi[ght], peo[ple]",
    ):
        assert part in key


def test_a_quiz_of_excerpts_has_no_passage_and_no_paragraph_numbers():
    sheets = read(only(0, 2, 4), "markdown")
    assert "/ 3 Questions" in sheets[""]
    assert "Paragraph" not in sheets["-key"]


@given(awkward_texts)
def test_any_excerpt_stays_text_in_markdown(text):
    quiz = only(0)
    quiz.items[0].excerpt = text
    assert f"1. {words(text)} Which choice" in read(quiz, "markdown")[""]
