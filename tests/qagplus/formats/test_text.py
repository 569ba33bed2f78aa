from qagplus.formats.text import item_text, key_text
from qagplus.v1.common_pb2 import Quiz
from tests.qagplus.formats.exam_quiz import STUDENT_PASSAGE, exam_quiz, only
from tests.qagplus.formats.quizzes import exported, item

PASSAGE = "Ann came first. Bo came last."
QUIZ = Quiz(
    passage=PASSAGE, items=[item("Who came\nlast?", ["Ann", "Bo"], key=1, passage=PASSAGE, evidence="Bo came last.")]
)


def test_an_item_is_numbered_and_lettered():
    assert item_text(10, QUIZ.items[0]) == "10. Who came\n    last?\n    A. Ann\n    B. Bo"


def test_the_key_gives_letter_and_evidence():
    assert key_text(QUIZ) == "Answer key\n1. B. Bo\n   Evidence: Bo came last."


def test_the_file_is_passage_items_and_key():
    assert exported(QUIZ, "text") == {"": f"{PASSAGE}\n\n{item_text(1, QUIZ.items[0])}\n\n{key_text(QUIZ)}\n".encode()}


def test_an_excerpt_comes_before_the_stem():
    assert item_text(1, exam_quiz().items[0]).startswith(
        "1. ______, the lamp burned on.\n   Ships passed safely.\n\n   Which choice fits the gap?\n   A. Thus\n"
    )


def test_an_unchecked_item_says_so():
    assert item_text(1, exam_quiz().items[3]).startswith("1. (Unchecked) Which")
    assert "1. A. rock. There (unchecked)" in key_text(only(3))


def test_the_key_completes_typed_words():
    assert key_text(only(4)).splitlines()[1] == "1. mi[ght], peo[ple]"


def test_the_file_begins_with_what_a_student_may_see():
    assert exported(exam_quiz(), "text")[""].decode().startswith(f"{STUDENT_PASSAGE}\n\n1. ")
    assert exported(only(4), "text")[""].startswith(b"1. Visitors came")
