import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.sentences import Span
from qagplus.v1.distractor_pb2 import OptionPool, WriteOptionsResponse
from qagplus.v1.scorer_pb2 import Verdict, VerifyResponse
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import negative
from tests.gateway.item_types.hiding import EXAMPLES, Reciter, written

GRAVES = "The graves contain amber beads, copper knives, and woolen cloth."
MEMBERS = ("amber beads", "copper knives", "woolen cloth")


class Models(Reciter):
    """Likes a list in any order while the `members` stay whole, and each sibling better than the next."""

    def __init__(self, members=MEMBERS, siblings=("Iron swords",), supported="", kinds=""):
        super().__init__()
        self.members, self.siblings, self.supported, self.kinds = members, siblings, supported, kinds

    async def rate(self, start, endings):
        await super().rate(start, endings)
        return [self.rating(start.lower(), ending.lower()) for ending in endings]

    def rating(self, start, ending):
        if start.endswith(" and"):
            return -9 if ending.startswith(" other") and start != f"{self.kinds} and" else -5 + ("other" in ending)
        if ending.strip(" ,") in (siblings := ", ".join(self.siblings).lower()):
            return -1 - siblings.index(ending.strip(" ,")) / 20
        *_, last = members = [member.lower() for member in self.members]
        is_whole = f"{last}, {members[0]}," in ending or f"{last}, {members[0]} and" in ending
        return -5 if is_whole or f"{members[0]}, {members[1]}" in ending else -30

    async def options(self, request):
        assert all(each.question.endswith("?") for each in request.questions)
        return WriteOptionsResponse(pools=[OptionPool(wrong=self.siblings)])

    async def verify(self, request):
        found = [bool(self.supported) and self.supported in statement for statement in request.statements]
        return VerifyResponse(verdicts=[Verdict(supported=each, unstated=1 - each) for each in found])


@pytest.mark.parametrize(
    ("sentence", "members", "sibling", "stem"),
    [
        (GRAVES, MEMBERS, "Iron swords", "According to the passage, the graves contain all of the following"),
        (
            "Wool, butter and salt were sold at the fair, which lasted a week.",
            ("Wool", "butter", "salt"),
            "Honey",
            "According to the passage, all of the following were sold at the fair",
        ),
        (
            "Desert animals such as lizards, snakes, and scorpions avoid the heat.",
            ("lizards", "snakes", "scorpions"),
            "Camels",
            "The passage mentions all of the following as examples of desert animals",
        ),
        (
            "They examined samples from gardens, hedges, and meadows.",
            ("gardens", "hedges", "meadows"),
            "Forests",
            "The passage mentions samples from all of the following",
        ),
        (
            "Roman engineers built roads, bridges, and aqueducts.",
            ("roads", "bridges", "aqueducts"),
            "Harbors",
            "According to the passage, Roman engineers built all of the following",
        ),
    ],
)
def test_the_stem_is_made_from_the_sentence(sentence, members, sibling, stem):
    (item,) = written(negative, sentence, Models(members, [sibling]), exam="toefl-classic").passed
    assert (item.question, item.key, item.excerpt) == (f"{stem} EXCEPT", sibling, "")
    assert sorted(item.wrong) == sorted(member.capitalize() for member in members)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(
    st.sampled_from([GRAVES, *(each for each in EXAMPLES if "amber" in each)]),
    st.text("é🌾", max_size=5),
    st.integers(0, 99),
)
def test_the_evidence_holds_every_wrong_option_and_the_passage_lacks_the_key(text, mark, seed):
    passage = f"Notes{mark}\n\n{text}"
    (item,) = written(negative, passage, Models(siblings=["Velvet gloves"]), seed=seed).passed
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
    passage = f"{GRAVES}\n\nThe houses were lit with lamps."
    assert not written(negative, passage, Models(siblings=[bad], **settings)).passed
    (item,) = written(negative, passage, Models(siblings=[bad, "Iron swords, and gold rings"], **settings)).passed
    assert item.key == "Iron swords"


def test_a_sibling_can_come_from_the_list_with_one_member_changed():
    class NearCopies(Models):
        async def options(self, request):
            rejected = [{"text": "Gold rings", "reason": "unsound_option"}]
            rejected += [{"text": "Amber beads, copper knives, and iron swords", "reason": "bleu"}]
            return WriteOptionsResponse(pools=[OptionPool(rejected=rejected)])

    (item,) = written(negative, GRAVES, NearCopies(siblings=["Gold rings", "Iron swords"])).passed
    assert item.key == "Iron swords"


def test_a_list_whose_members_cannot_change_places_is_dropped():
    outcome = written(negative, GRAVES, Models(members=("one", "two", "three")))
    assert (outcome.passed, outcome.rejections, outcome.tried) == ([], ["unclear_list"], [Span(0, len(GRAVES))])


@pytest.mark.parametrize(
    ("passage", "limits"),
    [
        (GRAVES.replace("The graves", "They"), {}),
        (GRAVES.replace("The graves", "These graves"), {}),
        (GRAVES.replace("contain", "do not contain"), {}),
        (f"“{GRAVES}”", {}),
        (GRAVES.replace(", and", ", or"), {}),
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
