import pytest

from qagplus_gateway.item_types import transition
from qagplus_gateway.item_types._connectives import ADVERBIALS, BARE_ADVERBS, CONJUNCTIONS
from tests.gateway.item_types.rated_gaps import Rater, written

FIRST = "The bridge was built to last a century."


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (f"{FIRST} However, it fell within a year.", "However"),
        (f"{FIRST} Its piers, by contrast, were made of wood.", "by contrast"),
        (f"{FIRST} The town therefore sold the ferry.", "therefore"),
        ("The bridge was built to last; however, it fell within a year.", "however"),
        ("Although the bridge was built to last, it fell within a year.", "Although"),
        ("The bridge will soon fall down unless the town repairs the piers.", "unless"),
        ("The bridge was built to last, but it fell within a year.", "but"),
    ],
)
def test_blanks_the_authors_connective(text, key):
    (item,) = written(transition, text).passed
    assert (item.key, item.context.of(text)) == (key, text)
    assert all(option[0].isupper() == key[0].isupper() for option in item.wrong)
    assert all(f"“{option}”" in why for option, why in zip((key, *item.wrong), item.reasons, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "However, the bridge fell within a year of its opening.",
        f"{FIRST}\nHowever, it fell within a year.",
        f"{FIRST} However strong it looked, it fell within a year.",
        f"{FIRST} Moreover, it was cheap.",
        "The bridge fell within a year because of the floods.",
        "The bridge fell within a year partly because the piers were weak.",
        "Since the bridge fell, the town has used a ferry.",
        "The bridge fell within a year because it was cheap and because it was long.",
        "The town asked the engineer if the bridge would last.",
        "The piers were made of stone, so that floods could not move them.",
    ],
)
def test_calls_no_model_where_the_word_is_no_safe_gap(text):
    rater = Rater()
    assert not written(transition, text, rater=rater).passed
    assert not rater.calls


@pytest.mark.parametrize("family", [ADVERBIALS, BARE_ADVERBS, CONJUNCTIONS])
def test_wrong_options_come_from_other_relations(family):
    for relation in (relation for relation in family.values() if relation.keys):
        rivals = [family[name] for name in relation.excludes]
        assert len(rivals) >= 3
        assert all(rival.offered and rival.signals != relation.signals for rival in rivals)
        assert not {option for rival in rivals for option in rival.offered} & set(relation.keys)
