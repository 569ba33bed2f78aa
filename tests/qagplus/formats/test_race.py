import json

from qagplus.formats import export
from tests.qagplus.formats.exam_quiz import STUDENT_PASSAGE, exam_quiz
from tests.qagplus.formats.quizzes import PASSAGE, awkward_quiz


def test_one_line_holds_the_items_with_four_options_and_the_rest_are_named():
    quiz = awkward_quiz()
    result = export(quiz, "race")
    [line] = result.files[0].data.decode().splitlines()
    record = json.loads(line)
    assert record.pop("id")
    assert record == {
        "article": PASSAGE,
        "questions": [item.question for item in quiz.items[:2]],
        "options": [[option.text for option in item.options] for item in quiz.items[:2]],
        "answers": ["B", "C"],
    }
    assert result.skipped == [
        "Item 3 is left out: it has 2 options, and RACE holds exactly 4.",
        "Item 4 is left out: it has 8 options, and RACE holds exactly 4.",
    ]


def test_an_excerpt_is_an_article_of_its_own():
    quiz = exam_quiz()
    result = export(quiz, "race")
    records = [json.loads(line) for line in result.files[0].data.splitlines()]
    assert [(record["article"], record["answers"], record.get("unchecked")) for record in records] == [
        (STUDENT_PASSAGE, ["A"], [True]),
        (quiz.items[0].excerpt, ["B"], None),
        (quiz.items[2].excerpt, ["B"], None),
    ]
    assert [sentence[:18] for sentence in result.skipped] == ["Item 2 is left out", "Item 5 is left out"]
