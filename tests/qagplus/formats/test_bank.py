import pytest

from qagplus.formats.bank import entries_of
from tests.qagplus.formats.exam_quiz import GAPPED, REMOVED, STUDENT_PASSAGE, exam_quiz
from tests.qagplus.formats.quizzes import EVIDENCE, PASSAGE, awkward_quiz, long_quiz


def test_each_item_carries_the_whole_of_a_short_passage():
    assert [entry.reading for entry in entries_of(awkward_quiz())[0]] == [PASSAGE.split("\n\n")] * 4


@pytest.mark.parametrize("separator", ["\n\n", "\n", " "])
def test_on_a_long_passage_it_carries_the_paragraphs_round_its_evidence(separator):
    quiz = long_quiz(separator)
    first, middle, last = (entry.reading for entry in entries_of(quiz)[0])
    assert [(reading[0] == "…", reading[-1] == "…") for reading in (first, middle, last)] == [
        (False, True),
        (True, True),
        (True, False),
    ]
    excerpt = separator.join(middle[1:-1])
    assert excerpt in quiz.passage
    assert all(f"Part {number} opens" in excerpt for number in (29, 30, 31))
    assert len(excerpt) <= 6_001


def test_an_item_without_evidence_on_a_long_passage_is_named():
    quiz = long_quiz()
    quiz.items[1].ClearField("evidence")
    entries, [sentence] = entries_of(quiz)
    assert [entry.number for entry in entries] == [1, 3]
    assert sentence.startswith("Item 2 is left out: it has no evidence")


def test_items_with_one_id_get_different_idents():
    quiz = awkward_quiz()
    quiz.items[1].id = quiz.items[0].id
    assert len({entry.ident for entry in entries_of(quiz)[0]}) == 4


def test_evidence_that_the_reason_quotes_is_shown_once():
    quiz = awkward_quiz()
    quiz.items[0].options[1].explanation = f"The passage says: {EVIDENCE}"
    assert [entry.review_html.count("The note said") for entry in entries_of(quiz)[0]] == [1] * 4


def test_an_item_carries_its_excerpt_or_else_the_blanked_passage():
    quiz = exam_quiz()
    for entry, item in zip(entries_of(quiz)[0], quiz.items, strict=True):
        assert "\n\n".join(entry.reading) == (item.excerpt or STUDENT_PASSAGE)


def test_feedback_shows_what_its_own_item_hides_and_nothing_that_another_does():
    gap, statement, insertion, *_ = entries_of(exam_quiz())[0]
    assert f"It reads: {GAPPED}" in gap.review_html
    assert insertion.evidence == REMOVED
    assert statement.evidence == GAPPED.replace("Nevertheless", "______")
    assert [option.explanation for option in statement.item.options] == ["It says the opposite.", "", ""]


def test_removed_text_does_not_shift_the_reading_of_a_long_passage():
    quiz = long_quiz()
    before = entries_of(quiz)[0][1].reading
    first = quiz.items[0]
    first.type, first.excerpt = "insertion", "Its own text."
    first.hidden.add(start=0, end=3_000)
    first.ClearField("evidence")
    assert [entry.reading for entry in entries_of(quiz)[0][:2]] == [["Its own text."], before]
