from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import qti2latex
from hypothesis import given, settings

from qagplus.formats import export
from tests.qagplus.formats.exam_quiz import STUDENT_PASSAGE, exam_quiz
from tests.qagplus.formats.quizzes import (
    EVIDENCE,
    awkward_quiz,
    awkward_texts,
    expected,
    exported,
    quiz_saying,
    shown,
)


def unpack(quiz):
    """The assessment and its settings, found through the manifest as an importer finds them."""
    archive = ZipFile(BytesIO(exported(quiz, "qti")[""]))
    resources = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}resource")
    assert resources[0].find("{*}dependency").get("identifierref") == resources[1].get("identifier")
    questions, settings = (ElementTree.fromstring(archive.read(part.find("{*}file").get("href"))) for part in resources)
    assessment = questions.find("{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}assessment")
    assert assessment.get("ident") == settings.get("identifier") == resources[0].get("identifier")
    return assessment.findall(".//{*}item"), settings


def read(quiz):
    return [
        (
            shown(qti2latex.get_item_stem(item)),
            [shown(text) for _, text in qti2latex.get_choices(item)],
            [ident in qti2latex.get_correct_idents(item) for ident, _ in qti2latex.get_choices(item)],
        )
        for item in unpack(quiz)[0]
    ]


def test_a_qti_parser_finds_stems_options_and_keys():
    assert read(awkward_quiz()) == expected(awkward_quiz())


@settings(derandomize=True, deadline=None, max_examples=50)
@given(awkward_texts)
def test_any_text_stays_text(text):
    assert read(quiz_saying(text)) == expected(quiz_saying(text))


def test_an_item_is_scored_once_and_explained():
    item = unpack(awkward_quiz())[0][0]
    assert qti2latex.get_qti_metadata(item) == {"question_type": "multiple_choice_question", "points_possible": "1"}
    assert len(item.findall(".//{*}setvar")) == 1
    assert item.find(".//{*}displayfeedback").get("linkrefid") == item.find("{*}itemfeedback").get("ident")
    feedback = shown(item.findtext("{*}itemfeedback//{*}mattext"))
    assert EVIDENCE in feedback
    assert "=E=mc2 Reason 1 <holds> & stands." in feedback


def test_one_ordered_item_turns_shuffling_off():
    assert unpack(awkward_quiz())[1].findtext("{*}shuffle_answers") == "false"
    assert unpack(quiz_saying("Plain."))[1].findtext("{*}shuffle_answers") == "true"


def test_a_question_that_canvas_would_drop_is_named():
    quiz = awkward_quiz()
    quiz.items[1].question = "Why & " * 1_650
    assert export(quiz, "qti").skipped == ["Item 2 is left out: with its reading it passes Canvas's 16,384 characters."]
    assert len(unpack(quiz)[0]) == 3


def test_exam_items_are_multiple_choice_or_fill_in_multiple_blanks():
    *choices, (prompt, answers, scored) = read(exam_quiz())
    assert choices == expected(exam_quiz(), STUDENT_PASSAGE)[:4]
    assert "They mi[gap1](3) find peo[gap2](3) asleep" in prompt
    assert (answers, scored) == (["ght", "ple"], [True, True])
    items, settings = unpack(exam_quiz())
    assert qti2latex.get_qti_metadata(items[4])["question_type"] == "fill_in_multiple_blanks_question"
    assert [gap.get("ident") for gap in items[4].findall(".//{*}response_lid")] == ["response_gap1", "response_gap2"]
    assert [(score.get("action"), score.text) for score in items[4].findall(".//{*}setvar")] == [("Add", "50.00")] * 2
    assert "Nevertheless" not in settings.findtext("{*}title")
