import json

from qagplus.formats import export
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
