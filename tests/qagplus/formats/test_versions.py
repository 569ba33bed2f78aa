from collections import Counter

from qagplus.formats.items import key_of
from qagplus.formats.versions import shuffled_versions
from qagplus.v1.common_pb2 import Quiz
from tests.qagplus.formats.exam_quiz import exam_quiz
from tests.qagplus.formats.quizzes import PASSAGE, awkward_quiz, item


def versions(quiz, count):
    return [version.quiz for version in shuffled_versions(quiz, count, (1, 1))]


def test_only_the_order_of_unordered_options_changes():
    quiz = awkward_quiz()
    first, second = versions(quiz, 2)
    assert first == quiz == awkward_quiz()
    for before, after in zip(first.items, second.items, strict=True):
        assert sorted(map(str, before.options)) == sorted(map(str, after.options))
        assert before == after if before.ordered else key_of(before)[0] != key_of(after)[0]


def test_a_key_has_another_letter_in_every_version():
    assert {key_of(quiz.items[0])[0] for quiz in versions(awkward_quiz(), 4)} == set("ABCD")


def test_keys_are_spread_over_the_letters():
    quiz = Quiz(passage=PASSAGE, items=[item("Which?", "wxyz", key=number % 4) for number in range(40)])
    letters = Counter(key_of(item)[0] for item in versions(quiz, 2)[1].items)
    assert all(9 <= letters[letter] <= 11 for letter in "ABCD")


def test_version_b_is_the_same_in_every_export():
    assert versions(awkward_quiz(), 2) == versions(awkward_quiz(), 4)[:2]


def test_ordered_and_typed_items_stay_as_they_are():
    quiz = exam_quiz()
    for version in versions(quiz, 4)[1:]:
        assert [item in quiz.items for item in version.items] == [False, True, True, False, True]
