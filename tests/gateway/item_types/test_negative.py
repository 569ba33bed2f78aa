import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.sentences import Span
from qagplus.v1.distractor_pb2 import Member
from qagplus.v1.scorer_pb2 import Verdict, VerifyResponse
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import negative
from tests.gateway.item_types.hiding import EXAMPLES, Reciter, written

GRAVES = "The graves contain amber beads, copper knives, and woolen cloth."
MEMBERS = ("amber beads", "copper knives", "woolen cloth")


class Models(Reciter):
    """Likes a list in any order while the `members` stay whole."""

    def __init__(self, members=MEMBERS, siblings=("Iron swords",), supported="", kinds="", fit=-1):
        super().__init__()
        self.listed, self.siblings, self.supported, self.kinds, self.fit = members, siblings, supported, kinds, fit

    async def rate(self, start, endings):
        await super().rate(start, endings)
        return [self.rating(start.lower(), ending.lower()) for ending in endings]

    def rating(self, start, ending):
        if start.endswith(" and"):
            return -9 if ending.startswith(" other") and start != f"{self.kinds} and" else -5 + ("other" in ending)
        *_, last = members = [member.lower() for member in self.listed]
        is_whole = f"{last}, {members[0]}," in ending or f"{last}, {members[0]} and" in ending
        return -5 if is_whole or f"{members[0]}, {members[1]}" in ending else -30

    async def members(self, start):
        assert start.endswith(",")
        return [Member(text=sibling.lower(), log_probability=self.fit) for sibling in self.siblings]

    async def verify(self, request):
        found = [bool(self.supported) and self.supported in statement for statement in request.statements]
        return VerifyResponse(verdicts=[Verdict(supported=each, unstated=1 - each) for each in found])


@pytest.mark.parametrize(
    ("sentence", "members", "sibling"),
    [
        (GRAVES, MEMBERS, "Iron swords"),
        ("Wool, butter, and salt were sold at the fair.", ("Wool", "butter", "salt"), "Honey"),
        ("Animals such as lizards, snakes and scorpions avoid the heat.", ("lizards", "snakes", "scorpions"), "Camels"),
        ("They examined samples from gardens, hedges, or meadows.", ("gardens", "hedges", "meadows"), "Forests"),
    ],
)
def test_the_members_are_the_wrong_options(sentence, members, sibling):
    (item,) = written(negative, sentence, Models(members, [sibling]), exam="toefl-classic").passed
    assert (item.question, item.key) == ("All of the following are mentioned in the passage EXCEPT", sibling)
    assert sorted(item.wrong) == sorted(member.capitalize() for member in members)


def test_a_stem_that_would_quote_a_member_gives_no_item():
    assert written(negative, f"{GRAVES}\n\nThe houses were lit with lamps.", Models()).rejections == [
        "stem_names_option"
    ]


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    st.sampled_from([f"The village was a rich one. {GRAVES}", *(each for each in EXAMPLES if "amber" in each)]),
    st.text("é🌾", max_size=5),
    st.integers(0, 99),
)
def test_the_evidence_holds_every_wrong_option_and_the_passage_lacks_the_key(text, mark, seed):
    passage = f"Notes{mark}\n\n{text}"
    *_, item = written(negative, passage, Models(siblings=["Velvet gloves"]), seed=seed).passed
    assert item.stated == (item.evidence,) and item.key.lower() not in passage.lower() and 0 <= item.merit <= 1
    for option, reason in zip(item.wrong, item.reasons[1:], strict=True):
        assert option.lower() in item.evidence.of(passage) and option.lower() in reason


@pytest.mark.parametrize(
    ("bad", "settings"),
    [
        ("Copper pots", {}),
        ("Clay lamps", {}),
        ("Swords", {}),
        ("A sword", {}),
        ("Near rivers", {}),
        ("Glorpish swords", {}),
        ("Warm fabric", {"supported": "warm fabric"}),
        ("Sharp daggers", {"kinds": "sharp daggers"}),
    ],
)
def test_a_sibling_that_is_in_the_passage_or_stands_out_is_passed_over(bad, settings):
    passage = f"The village was a rich one. {GRAVES}\n\nThe houses were lit with lamps."
    assert not written(negative, passage, Models(siblings=[bad], **settings)).passed
    (item,) = written(negative, passage, Models(siblings=[bad, "Iron swords"], **settings)).passed
    assert item.key == "Iron swords"


def test_an_unlikely_sibling_would_stand_out():
    assert written(negative, GRAVES, Models(fit=-9)).rejections == ["too_few_options"]


def test_a_list_whose_members_cannot_change_places_is_dropped():
    outcome = written(negative, GRAVES, Models(members=("one", "two", "three")))
    assert (outcome.passed, outcome.rejections, outcome.tried) == ([], ["unclear_list"], [Span(0, len(GRAVES))])


@pytest.mark.parametrize(
    ("passage", "limits"),
    [
        (GRAVES.replace("The graves", "They").replace(", and", " and"), {}),
        (GRAVES.replace("cloth", "cloth that came by sea"), {}),
        (GRAVES.replace("amber beads, copper knives,", "amber beads"), {}),
        ("In winter, farmers and merchants returned to the towns.", {}),
        ("The team hired Anna Berg, an engineer, and Tom Reed.", {}),
        (GRAVES, {"tried": [Span(0, len(GRAVES))]}),
        (GRAVES, {"taken": [Candidate("", "", Span(0, 9), stated=(Span(0, 9),))]}),
        (GRAVES, {"taken": [Candidate("", "", Span(0, 9), hidden=(Span(4, 9),))]}),
    ],
)
def test_an_unsuitable_sentence_costs_no_model_call(passage, limits):
    models = Models()
    assert not written(negative, passage, models, **limits).passed
    assert not models.calls
