import json
from pathlib import Path

import pytest

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.formats import load_quiz
from qagplus.v1.common_pb2 import DIFFICULTY_HARD
from tests.qagplus.formats.exam_quiz import exam_quiz
from tests.qagplus.formats.quizzes import awkward_quiz, exported, quiz_saying

# Users keep files like this one. Never edit it: add another beside it when the format grows.
SAVED = Path(__file__).with_name("saved-0.1.0.json").read_bytes()


def test_a_quiz_saved_by_the_first_release_opens():
    quiz = load_quiz(SAVED)
    [item] = quiz.items
    assert (item.id, item.type, item.difficulty, item.ordered) == ("5f2c9a", "factual", DIFFICULTY_HARD, True)
    assert item.question == "When did Łukasz leave?"
    assert quiz.passage[item.evidence.start : item.evidence.end] == "He left in 1987."
    assert [(option.text, option.correct) for option in item.options] == [("1978", False), ("1987", True)]
    assert item.options[0].explanation == "That is when he came."
    assert quiz.shortfall == "The passage is too short for 2 items."


def test_a_quiz_comes_back_exactly():
    quiz = awkward_quiz()
    quiz.passage += "\f\r\n"
    assert load_quiz(exported(quiz, "json")[""]) == quiz


def test_defaults_are_printed_and_letters_are_not_escaped():
    text = exported(quiz_saying("Nguyễn left."), "json")[""].decode()
    assert all(part in text for part in ('"correct": false', '"start": 0', "Nguyễn"))
    assert "shortfall" not in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_opens(encoding):
    assert load_quiz(SAVED.decode().replace("\n", "\r\n").encode(encoding)) == load_quiz(SAVED)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not valid JSON"),
        (b'{"passage": "Secret",\n}', "not valid JSON: see line"),
        ('{"passage": "Secret café"}'.encode("cp1252"), "UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b'["Secret"]', "one JSON object"),
        (b"{}", "no passage"),
        (b'{"pasage": "Secret"}', 'no field named "pasage"'),
        (b'{"passage": ["Secret"]}', "passage"),
        (b'{"passage": "Secret \\ud800"}', "passage"),
        (b'{"passage": "a", "items": "Secret"}', "items"),
        (b'{"passage": "a", "items": [7]}', "items"),
        (b'{"passage": "a", "items": [{"evidence": "Secret"}]}', "evidence"),
        (b'{"passage": "a", "items": [{"evidence": {"start": "Secret"}}]}', "start"),
        (b'{"passage": "a", "items": [{"options": ["Secret"]}]}', "options"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_file_that_is_no_quiz_is_refused_without_being_echoed(data, message):
    with pytest.raises(InvalidInputError, match=message) as caught:
        load_quiz(data)
    assert "Secret" not in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"question": " "}, "has no question"),
        ({"question": "x" * 10_001}, "more than 10,000 characters"),
        ({"options": [{"text": "a", "correct": True}]}, "2 to 8 options, not 1"),
        ({"options": [{"text": "a"}] * 9}, "2 to 8 options, not 9"),
        ({"options": [{"text": "a", "correct": True}, {}]}, "empty option"),
        ({"options": [{"text": "a"}] * 2}, "one correct option, not 0"),
        ({"options": [{"text": "a", "correct": True}] * 2}, "one correct option, not 2"),
        ({"evidence": {"start": -1, "end": 3}}, "evidence from -1 to 3"),
        ({"evidence": {"start": 5, "end": 3}}, "evidence from 5 to 3"),
        ({"evidence": {"end": 999}}, "evidence from 0 to 999"),
    ],
)
def test_a_faulty_item_is_named(change, message):
    fields = json.loads(SAVED)
    fields["items"].append(fields["items"][0] | change)
    with pytest.raises(InvalidInputError, match=f"Item 2 .*{message}"):
        load_quiz(json.dumps(fields).encode())


def test_limits():
    fields = json.loads(SAVED)
    for data, message in (
        (json.dumps(fields | {"items": fields["items"] * 201}), "201 items"),
        (json.dumps(fields | {"passage": "x" * 500_001}), "500,000 characters"),
        (" " * (limits.MESSAGE_BYTES + 1), "16 MiB"),
    ):
        with pytest.raises(InvalidInputError, match=message):
            load_quiz(data.encode())


def test_an_exam_quiz_comes_back_exactly():
    assert load_quiz(exported(exam_quiz(), "json")[""]) == exam_quiz()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"excerpt": " "}, "white space alone"),
        ({"excerpt": "mi___"}, "excerpt's 1 gaps, not 2"),
        ({"excerpt": "mi___ peo___" + "x" * 10_000}, "more than 10,000 characters"),
        ({"typed_answers": ["ght", "p}e"]}, "not part of a word"),
        ({"typed_answers": ["ght", ""]}, "not part of a word"),
        ({"options": [{"text": "a", "correct": True}, {"text": "b"}]}, "both options and typed answers"),
        ({"hidden": [{"start": 3, "end": 3}]}, "hidden piece from 3 to 3"),
        ({"hidden": [{"start": 3, "end": 999}]}, "hidden piece from 3 to 999"),
        ({"hidden": [{"end": 1}] * 51}, "more than 50"),
    ],
)
def test_a_faulty_gap_is_named(change, message):
    fields = json.loads(exported(exam_quiz(), "json")[""])
    fields["items"][4] |= change
    with pytest.raises(InvalidInputError, match=f"Item 5 .*{message}"):
        load_quiz(json.dumps(fields).encode())
