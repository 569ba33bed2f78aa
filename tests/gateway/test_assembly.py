from collections import Counter

import pytest

from qagplus.sentences import Span
from qagplus.v1.common_pb2 import DIFFICULTY_EASY
from qagplus_gateway.assembly import Assembler
from qagplus_gateway.candidates import Candidate, clash

PASSAGE = "Keepers changed fuel because whale oil had tripled in price. Kerosene smoked, so lenses were cleaned daily."
FIRST, SECOND = Span(0, 60), Span(61, len(PASSAGE))


def candidate(key, *wrong, question="Why did keepers change fuel?", evidence=FIRST):
    return Candidate(question, key, evidence, wrong=wrong, context=Span(0, len(PASSAGE)))


def test_each_option_gets_a_reason_from_the_text():
    options = ("Oil cost more", "Whale oil tripled", "Lenses were cleaned daily", "A law banned hunting")
    reasons = {
        each.text: each.explanation
        for each in Assembler(PASSAGE, DIFFICULTY_EASY, 0).items([candidate(*options)])[0].options
    }
    assert reasons[options[0]].endswith(FIRST.of(PASSAGE))
    assert reasons[options[1]].endswith(FIRST.of(PASSAGE))
    assert reasons[options[2]].endswith(SECOND.of(PASSAGE))
    assert reasons[options[3]] == "The passage does not give this as the answer."


def test_amounts_stay_in_order_and_other_items_restore_the_balance():
    amounts = candidate("Nine years", "120 years", "Twenty-five years", "12 years")
    plain = [candidate(f"Key {letter}", "Red", "Green", "Blue") for letter in "xyzuvw"]
    queue, assembler = [*plain, amounts, amounts], Assembler(PASSAGE, DIFFICULTY_EASY, 0)
    items = assembler.items(queue)
    assert [option.text for option in items[-1].options] == ["Nine years", "12 years", "Twenty-five years", "120 years"]
    assert [item.ordered for item in items] == [False] * 6 + [True] * 2
    assert set(Counter([option.correct for option in item.options].index(True) for item in items).values()) == {2}


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (candidate("It was costly", question="Why did the keepers change their fuel?"), "repeat"),
        (candidate("Keepers", question="Who stopped buying after whale oil tripled in price?"), "gives_away"),
        (
            candidate("Whale oil prices, as lamps burned more each winter", question="What worried the board?"),
            "gives_away",
        ),
        (candidate("Daily", question="How often were the lenses cleaned?", evidence=SECOND), None),
    ],
)
def test_items_that_cannot_share_a_quiz(other, reason):
    item = candidate("Whale oil had tripled in price")
    assert clash(item, other) == clash(other, item) == reason
