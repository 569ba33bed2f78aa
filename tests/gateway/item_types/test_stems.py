import pytest

from qagplus_gateway.item_types._stems import pair_flaw, promise


@pytest.mark.parametrize(
    ("question", "lead", "answer", "reason"),
    [
        ("Where did the burning appear to have occurred?", "in", "the east", "clumsy_stem"),
        ("What did the man say Nora said?", "", "nothing", "clumsy_stem"),
        ("What does bees make?", "make", "honey", "clumsy_stem"),
        ("What does the bees' hive hold?", "holds", "honey", None),
        ("What does physics explain?", "explains", "tides", None),
        ("When is the pier open?", "until", "noon", "answer_of_another_kind"),
        ("When is the pier open?", "at", "noon", None),
        ("How were the cups made?", "made", "to hold brine", "answer_of_another_kind"),
        ("How were the cups made?", "made", "by hand", None),
    ],
)
def test_flaws(question, lead, answer, reason):
    assert pair_flaw(question, answer, lead) == reason


def test_a_pointed_question_with_a_short_answer_promises_most():
    reason = "the cups had to be smashed to release salt"
    assert promise("What did graves contain?", "amber") == promise("Why is pottery so common?", reason) == 1
    assert promise("What did the man do after supper?", "left") < promise("What did graves show?", reason) < 1
