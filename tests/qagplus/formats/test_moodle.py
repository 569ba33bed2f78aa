from hypothesis import given, settings
from lxml import etree
from moodle_xml_parser.parser import parse_bytes

from tests.qagplus.formats.quizzes import (
    AWKWARD,
    EVIDENCE,
    awkward_quiz,
    awkward_texts,
    expected,
    exported,
    quiz_saying,
    shown,
)


def read_with_lxml(quiz):
    return [
        (
            shown(question.findtext("questiontext/text")),
            [shown(answer.findtext("text")) for answer in question.findall("answer")],
            [answer.get("fraction") == "100" for answer in question.findall("answer")],
        )
        for question in etree.fromstring(exported(quiz, "moodle")[""])
    ]


def test_a_moodle_parser_finds_stems_options_keys_and_feedback():
    quiz = awkward_quiz()
    questions = parse_bytes(exported(quiz, "moodle")[""])["multichoice"]
    for question, item in zip(questions, quiz.items, strict=True):
        assert item.question.replace("\n", "<br/>") in question.text_pre_parse
        assert [(option.answer, option.score_fraction, option.feedback) for option in question.options] == [
            (option.text, 100 * option.correct, option.explanation) for option in item.options
        ]
        assert question.single
        assert question.shuffle_answers != item.ordered
        assert EVIDENCE in question.general_feedback


def test_both_layers_of_escaping_hold():
    assert read_with_lxml(awkward_quiz()) == expected(awkward_quiz())
    assert AWKWARD in read_with_lxml(awkward_quiz())[0][1]


@settings(derandomize=True, deadline=None)
@given(awkward_texts)
def test_any_text_stays_text(text):
    assert read_with_lxml(quiz_saying(text)) == expected(quiz_saying(text))
