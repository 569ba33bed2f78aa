from pathlib import Path

import pypdfium2
import pytest

from qagplus.formats import export
from qagplus.v1.common_pb2 import Quiz
from tests.qagplus.formats.quizzes import PASSAGE, awkward_quiz, exported, item, quiz_saying, words

EXAMPLES = Path(__file__).parents[3] / "examples"


def pages(data):
    return [words(page.get_textpage().get_text_bounded()) for page in pypdfium2.PdfDocument(data)]


def test_every_font_is_embedded():
    for data in exported(awkward_quiz(), "pdf").values():
        assert data.count(b"/BaseFont") == data.count(b"/FontFile2") > 0


def test_the_font_covers_the_accents_example():
    assert export(quiz_saying((EXAMPLES / "accents-abbreviations.txt").read_text("utf-8")), "pdf").skipped == []


def test_marks_that_the_font_lacks_have_plain_twins():
    result = export(quiz_saying("An e\u0301lan, well\u2011known and sedi\u00adment\u3000here."), "pdf")
    assert "An élan, well-known and sediment here." in pages(result.files[0].data)[0]
    assert result.skipped == []


def test_characters_that_cannot_be_drawn_are_reported():
    quiz = awkward_quiz()
    quiz.passage += " Beijing is 北京."
    quiz.items[1].options[0].text = "北"
    result = export(quiz, "pdf", versions=2)
    assert result.skipped == [
        "Item 2 is left out: the PDF's font cannot draw U+5317, which DOCX would keep.",
        "Some characters of the passage or key are spelled out in brackets:"
        " the PDF's font cannot draw U+5317, U+4EAC, which DOCX would keep.",
    ]
    worksheet = " ".join(pages(result.files[0].data))
    assert "Beijing is [Bei][Jing]." in worksheet
    assert "In which year?" not in worksheet


def test_pages_are_numbered_and_never_part_a_question_from_its_options():
    quiz = Quiz(passage=PASSAGE, items=[item("Which?", ["First", "Second", "Third", "Last"])] * 30)
    texts = pages(exported(quiz, "pdf")[""])
    assert len(texts) > 3
    for number, text in enumerate(texts, 1):
        assert text.count("Which?") == text.count("Last") > 0
        assert f"Page {number}" in text


def test_an_item_taller_than_a_page_runs_on():
    quiz = Quiz(passage=PASSAGE, items=[item("Which?", ["line\n" * 100, "Other"])])
    assert " ".join(pages(exported(quiz, "pdf")[""])).count("line") == 100


@pytest.mark.parametrize(("paper", "size"), [("a4", (595.3, 841.9)), ("letter", (612, 792))])
def test_paper(paper, size):
    assert pypdfium2.PdfDocument(exported(awkward_quiz(), "pdf", paper=paper)[""])[0].get_size() == pytest.approx(size)
