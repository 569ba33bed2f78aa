from qagplus.formats.text import item_text, key_text
from qagplus.v1.common_pb2 import Quiz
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
