import re

from hypothesis import given, settings
from pygiftparser import parser

from qagplus.formats import export
from tests.qagplus.formats.exam_quiz import STUDENT_PASSAGE, exam_quiz
from tests.qagplus.formats.quizzes import awkward_quiz, awkward_texts, expected, exported, quiz_saying, shown


def read(quiz):
    # This parser misreads escapes in feedback, where the evidence goes, and leaves those in options as they are.
    for item in quiz.items:
        item.ClearField("evidence")
    return [
        (
            shown(question.text.removeprefix("[html]")),
            [shown(re.sub(r"\\(.)", r"\1", option.text.removeprefix("[html]"))) for option in question.answer.options],
            [option.percentage == 1 for option in question.answer.options],
        )
        for question in parser.parse(exported(quiz, "gift")[""].decode()).questions
    ]


def test_a_gift_parser_finds_stems_options_and_keys():
    assert read(awkward_quiz()) == expected(awkward_quiz())


@settings(derandomize=True, deadline=None)
@given(awkward_texts)
def test_any_text_stays_text(text):
    assert read(quiz_saying(text)) == expected(quiz_saying(text))


def test_reasons_and_evidence_are_escaped_feedback():
    quiz = quiz_saying("a=b")
    quiz.items[0].options[0].explanation = "Not #4\n\n{x} -> y"
    quiz.items[0].options[1].explanation = ""
    assert exported(quiz, "gift")[""].decode().splitlines()[1:] == [
        "\t~[html]Wrong#[html]Not \\#4<br/><br/>\\{x\\} -&gt; y",
        "\t=[html]a\\=b",
        "\t####[html]<p>Evidence\\: <i>a\\=b</i></p>",
        "}",
    ]


def test_exam_items_are_kept_and_a_typed_one_is_named():
    assert read(exam_quiz()) == expected(exam_quiz(), STUDENT_PASSAGE)[:4]
    [sentence] = export(exam_quiz(), "gift").skipped
    assert sentence.startswith("Item 5 is left out: GIFT has no question with several typed gaps")
