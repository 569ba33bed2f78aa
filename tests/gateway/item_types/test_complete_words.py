import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.sentences import Span, sentence_spans
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import complete_words
from qagplus_gateway.item_types._rivals import rivals
from tests.gateway.item_types.hiding import EXAMPLES, Indifferent, Reciter, written

PASSAGE = (
    "Villages along the coast depend on the sea for nearly everything. Most families have always known that fishing is "
    "dangerous in winter, and they usually remain at home with their children until twenty boats from Norway arrive "
    "to buy the catch. Traders bring timber, cloth and iron tools, which cannot be made on the islands. Markets last "
    "for about a week, and end with a dance on the beach."
)


def cut_words(item):
    gaps = re.findall(r"(\w+?)(_+)", item.excerpt)
    return [kept + typed for (kept, _), typed in zip(gaps, item.typed_answers, strict=True)]


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.sampled_from([PASSAGE, *EXAMPLES]), st.sampled_from(["", "Zoë’s 🌾 notes\n\n"]), st.integers(0, 999))
def test_the_answers_typed_into_the_gaps_restore_the_passage(text, heading, seed):
    passage = heading + text
    items = written(complete_words, passage, seed=seed).passed
    assert items
    for item in items:
        original = item.context.of(passage)
        assert re.sub("_+", "{}", item.excerpt).format(*item.typed_answers) == original
        assert item.typed_answers == tuple(piece.of(passage) for piece in item.hidden)
        assert [len(gap) for gap in re.findall("_+", item.excerpt)] == [
            (len(word) + 1) // 2 for word in cut_words(item)
        ]
        assert len(item.hidden) == 10 and 65 <= len(original.split()) <= 105
        assert item.excerpt.index("_") > sentence_spans(original)[0].end
        assert not re.search(r"_\S*\s+\S*_", item.excerpt)
        assert all(word.islower() for word in cut_words(item))
        assert (item.key, item.wrong) == ("", ()) and 0 <= item.merit <= 1


def test_every_second_word_is_cut():
    (item,) = written(complete_words, PASSAGE).passed
    assert (
        "Most fami____ have alw___ known th__ fishing i_ dangerous i_ winter, a__ they usu____ remain" in item.excerpt
    )


def test_a_word_whose_rival_fits_stays_whole_and_the_pattern_shifts():
    (item,) = written(complete_words, PASSAGE, Reciter(PASSAGE, PASSAGE.replace("fishing is", "fishing in"))).passed
    assert "fishing is dang_____ in" in item.excerpt


def test_names_and_numbers_stay_whole():
    (item,) = written(complete_words, PASSAGE.replace("families have always", "Danes have twenty million")).passed
    assert "Most Danes ha__ twenty million" in item.excerpt


def test_an_excerpt_full_of_doubtful_words_is_given_up():
    outcome = written(complete_words, PASSAGE, Indifferent())
    assert (outcome.passed, outcome.rejections) == ([], ["doubtful_words"])


@pytest.mark.parametrize(
    ("passage", "limits"),
    [
        (PASSAGE[: PASSAGE.index(" Markets")], {}),
        (PASSAGE.replace("Villages", "These villages"), {}),
        (PASSAGE.replace("coast depend", "coast, he said, depend"), {}),
        (PASSAGE.replace("timber", "raw_timber"), {}),
        (PASSAGE, {"tried": [Span(0, len(PASSAGE))]}),
        (PASSAGE, {"taken": [Candidate("", "", sentence_spans(PASSAGE)[1])]}),
        (PASSAGE, {"taken": [Candidate("", "", Span(0, 8), hidden=(Span(0, 8),))]}),
    ],
    ids=["short", "points back", "unknown speaker", "underscore", "tried", "shown", "hidden"],
)
def test_an_unsuitable_window_costs_no_model_call(passage, limits):
    model = Reciter(passage)
    assert not written(complete_words, passage, model, **limits).passed
    assert not model.calls


def test_rivals_share_the_start_and_the_length():
    assert rivals("of", ())[:2] == ["on", "or"]
    assert rivals("people", ()) == []
    assert "tin" in rivals("the", {"tin"}) and "tin" not in rivals("the", ())


@pytest.mark.parametrize("word", ["a", "these", "organize", "center", "defense", "gray", "zorblat"])
def test_some_words_cannot_be_cut_fairly(word):
    assert rivals(word, ()) is None
