import pytest
from hypothesis import given
from hypothesis import strategies as st

from qagplus.formats.items import student_evidence, student_passage, title_of
from qagplus.v1.common_pb2 import Item, Quiz, Span
from tests.qagplus.formats.exam_quiz import STUDENT_PASSAGE, exam_quiz, only


def hiding(passage, *pieces):
    items = [Item(type=type, hidden=[Span(start=start, end=end)]) for type, start, end in pieces]
    return Quiz(passage=passage, items=items)


def test_each_type_is_blanked_in_its_own_way():
    assert student_passage(exam_quiz()) == STUDENT_PASSAGE


def test_there_is_no_passage_when_every_item_has_an_excerpt():
    assert student_passage(only(0, 2, 4)) == ""
    assert student_passage(Quiz(passage="No items yet.")) == "No items yet."


@pytest.mark.parametrize(
    ("start", "end", "left"),
    [(0, 2, "B. C.\nD."), (3, 5, "A. C.\nD."), (6, 8, "A. B.\nD."), (3, 6, "A. C.\nD."), (2, 5, "A. C.\nD.")],
)
def test_a_removed_sentence_leaves_no_trace(start, end, left):
    assert student_passage(hiding("A. B. C.\nD.", ("insertion", start, end))) == left


def test_the_title_gives_nothing_away():
    assert [title_of(quiz).split()[:2] for quiz in (exam_quiz(), only(0))] == [["______", "the"]] * 2


def test_evidence_is_found_in_the_student_passage():
    assert student_evidence(exam_quiz())[3].of(STUDENT_PASSAGE) == "There he bought oil."


@given(st.lists(st.tuples(st.sampled_from(["insertion", "complete_words", "grammar"]), *[st.integers(0, 5)] * 2)))
def test_exactly_the_hidden_letters_go_however_pieces_overlap(pieces):
    passage = "ab 𝒳d\nef gh."
    pieces = [(type, start, start + extra + 1) for type, start, extra in pieces]
    hidden = {letter for _, start, end in pieces for letter in passage[start:end]}
    assert [letter for letter in student_passage(hiding(passage, *pieces)) if letter.isalpha()] == [
        letter for letter in passage if letter.isalpha() and letter not in hidden
    ]
