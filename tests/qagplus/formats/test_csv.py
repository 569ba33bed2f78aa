import csv
from io import StringIO

import pytest

from tests.qagplus.formats.exam_quiz import STUDENT_PASSAGE, exam_quiz
from tests.qagplus.formats.quizzes import AWKWARD, EVIDENCE, PASSAGE, awkward_quiz, exported, quiz_saying


def rows(quiz):
    data = exported(quiz, "csv")[""]
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_row_holds_a_whole_item():
    first, _, third, fourth = rows(awkward_quiz())
    assert first["question"] == awkward_quiz().items[0].question
    assert (first["answer"], first["option_b"], first["explanation_b"]) == ("B", AWKWARD, "Reason 2 <holds> & stands.")
    assert (first["evidence"], first["passage"]) == (EVIDENCE, PASSAGE)
    assert (first["type"], first["difficulty"]) == ("factual", "hard")
    assert (third["option_b"], third["option_c"]) == ("No", "")
    assert (fourth["answer"], fourth["option_h"]) == ("H", "Thing 7")


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r\n=1+1", " =1+1", "＝1+1"])
def test_no_cell_becomes_a_formula(text):
    quiz = quiz_saying(text)
    quiz.items[0].type = quiz.items[0].options[1].explanation = text
    [row] = rows(quiz)
    for column in ("question", "option_b", "explanation_b", "evidence", "type", "passage"):
        assert row[column].startswith("'")
        assert row[column].endswith(text.strip())


def test_a_negative_number_is_left_alone():
    assert rows(quiz_saying("-40"))[0]["option_b"] == "-40"


def test_excerpts_gaps_and_unchecked_items():
    gap, statement, _, unchecked, typed = rows(exam_quiz())
    assert (gap["passage"], statement["passage"]) == (exam_quiz().items[0].excerpt, STUDENT_PASSAGE)
    assert unchecked["question"].startswith("(Unchecked) ")
    assert (typed["answer"], typed["option_a"]) == ("mi[ght], peo[ple]", "")
