from random import Random

import pytest

from qagplus.sentences import sentence_spans
from qagplus_gateway.item_types import grammar
from qagplus_gateway.item_types._agreement import agreement_drafts
from qagplus_gateway.item_types._boundaries import boundary_drafts
from qagplus_gateway.item_types._word_form import word_form_drafts
from tests.gateway.item_types.rated_gaps import written


def drafts(kind, text, seed=0):
    return list(kind(text, sentence_spans(text), Random(seed)))


@pytest.mark.parametrize(
    ("text", "subject", "key", "disagreeing"),
    [
        ("The color of the leaves is a warning.", "color", "is", "are"),
        ("In winter, the roads to the coast were closed.", None, None, None),
        ("In winter, the roads near the coast were closed.", "roads", "were", "was"),
        ("The bridges, which span a river, have rusted.", "bridges", "have", "has"),
        ("Research on whales suggests that they sing.", "research", "suggests", "suggest"),
        ("The committee has met twice.", None, None, None),
        ("A number of ships were lost.", None, None, None),
        ("The captain and the cook were lost.", None, None, None),
        ("The farmers spread the seed by hand.", None, None, None),
        ("The flood sediments consist of clay.", None, None, None),
    ],
)
def test_agreement_needs_a_subject_of_one_clear_number(text, subject, key, disagreeing):
    found = [(each.key, next(iter(each.wrong)), each.reason.split("“")[1]) for each in drafts(agreement_drafts, text)]
    assert [(verb, wrong, named.split("”")[0]) for verb, wrong, named in found] == (
        [(key, disagreeing, subject)] if key else []
    )


def test_agreement_never_varies_tense_alone():
    offered = {x for seed in range(30) for x in drafts(agreement_drafts, "The sky is clear.", seed)[0].wrong}
    assert offered == {"are", "were", "have been", "being", "to be"}


@pytest.mark.parametrize(
    ("text", "key", "one_wrong", "needed"),
    [
        ("The rules were originally written for sailors.", "originally", "original", "an adverb"),
        ("They feared the disruption of trade.", "disruption", "disruptive", "a noun"),
        ("Low rents could attract a buyer.", "attract", "attraction", "a verb"),
        ("The two plans are very different.", "different", "differently", "an adjective"),
    ],
)
def test_word_form_offers_relatives_of_other_classes(text, key, one_wrong, needed):
    (draft,) = drafts(word_form_drafts, text)
    assert (draft.key, draft.answer) == (key, key)
    assert one_wrong in draft.wrong
    assert all(f"needs {needed}" in reason for reason in (draft.reason, *draft.wrong.values()))


@pytest.mark.parametrize("text", ["They awaited the arrival of spring.", "It was a comparably important rival."])
def test_word_form_skips_an_odd_one_out_and_a_place_for_two_adjectives(text):
    assert drafts(word_form_drafts, text) == []


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "The river froze early that year. The barges were stuck until March.",
            ["year. The", "year, the", "year the", "year and, the"],
        ),
        (
            "The river froze early that year; the barges were stuck until March.",
            ["year; the", "year, the", "year the", "year and, the"],
        ),
        (
            "The river froze early that year, but Nora was able to cross it.",
            ["year, but Nora", "year, Nora", "year Nora", "year but, Nora"],
        ),
        (
            "Because the river froze early, the barges were stuck until March.",
            ["early, the", "early. The", "early; the", "early, and the"],
        ),
    ],
)
def test_a_boundary_has_one_legal_join(text, options):
    (draft,) = drafts(boundary_drafts, text)
    assert [draft.key, *draft.wrong] == options


@pytest.mark.parametrize(
    "text",
    [
        "The river froze early that year. The barges were stuck, and the mills were idle.",
        "The river froze early that year. She said so in her last letter.",
        "The river froze early that year. Bill was stuck there until March.",
        "The river froze early that year.\nThe barges were stuck until March.",
        "The river froze early that year, and the barges moored at the town quay.",
        "The river froze early that year, so that barges were stuck until March.",
    ],
)
def test_no_boundary_where_another_join_or_reading_may_be_right(text):
    assert drafts(boundary_drafts, text) == []


def test_each_exam_has_its_own_kinds_and_wording():
    text = (
        "The king feared the disruption of trade with the towns along the northern coast, "
        "but he was unwilling to pay for a fleet of his own."
    )
    (sat,), (toeic,) = (written(grammar, text, exam).passed for exam in ("sat", "toeic"))
    assert (sat.key, toeic.key) == ("coast, but he", "disruption")
    assert "Standard English" in sat.question and "Standard English" not in toeic.question


def test_quoted_speech_is_left_alone():
    assert not written(grammar, "The color of the leaves is “a warning to all of us” in this valley.").passed
