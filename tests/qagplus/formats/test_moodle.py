from hypothesis import given, settings
from lxml import etree
from moodle_xml_parser.parser import parse_bytes

from tests.qagplus.formats.exam_quiz import STUDENT_PASSAGE, exam_quiz, only
from tests.qagplus.formats.quizzes import (
    AWKWARD,
    EVIDENCE,
    awkward_quiz,
    awkward_texts,
    expected,
    exported,
    quiz_saying,
    shown,
    words,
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


def test_exam_items_are_multiple_choice_or_cloze():
    assert read_with_lxml(exam_quiz())[:4] == expected(exam_quiz(), STUDENT_PASSAGE)[:4]
    [cloze] = parse_bytes(exported(exam_quiz(), "moodle")[""])["cloze"]
    assert [(gap.sub_type, [(each.answer, each.score) for each in gap.options]) for gap in cloze.gaps] == [
        ("SHORTANSWER", [(answer, 100)]) for answer in ("ght", "ple")
    ]
    assert "They mi{1:SHORTANSWER:=ght}(3) find peo{1:SHORTANSWER:=ple}(3) asleep" in shown(cloze.text_pre_parse)


@given(awkward_texts)
def test_any_text_round_a_gap_stays_text(text):
    quiz, plain = only(4), text.replace("_", "") + "{1:SA:=x}"
    quiz.items[0].excerpt, quiz.items[0].question = f"mi___ {plain} peo___", text
    prompt = etree.fromstring(exported(quiz, "moodle")[""]).findtext(".//questiontext/text")
    assert prompt.count("{") == 2
    assert words(f"(3) {plain} peo{{1:SHORTANSWER:=ple}}(3) {text}") in shown(prompt)
