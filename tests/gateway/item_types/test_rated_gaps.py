import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.sentences import Span, sentence_spans
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import grammar, transition
from qagplus_gateway.item_types._gaps import GAP
from qagplus_gateway.planning import windows
from tests.gateway.item_types.rated_gaps import EXAMPLES, Rater, written

BECAUSE = "The old harbor was closed for a month because a storm had torn the roof off the customs house."
SENTENCES = [span.of(text) for text in EXAMPLES for span in sentence_spans(text)]
PIECES = st.sampled_from([*SENTENCES, "\n", "İ 😀", "If,", "However, .", "A; b.", "The , and .", "Because it is."])


@pytest.mark.parametrize("item_type", [grammar, transition])
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(PIECES, min_size=1, max_size=10), st.sampled_from(["", "sat", "act", "toeic"]), st.integers(0, 99))
def test_an_excerpt_is_the_passage_with_one_gap(item_type, pieces, exam, seed):
    passage = " ".join(pieces)
    for window in windows(passage):
        rater = Rater()
        outcome = written(item_type, passage, exam, rater, window, seed=seed)
        assert outcome == written(item_type, passage, exam, window=window, seed=seed)
        assert len(rater.calls) == len(outcome.tried) <= 3
        for item in outcome.passed:
            (gap,) = item.hidden
            assert item.excerpt.replace(GAP, gap.of(passage)) == item.context.of(passage)
            assert item.excerpt.count(GAP) == 1
            assert item.evidence.overlaps(gap)
            assert item.key.lower().replace(";", ".") == gap.of(passage).lower().replace(";", ".")
            assert len({item.key, *item.wrong}) == len(item.reasons) == 4
            assert 0 < item.merit <= 1
            assert not any(other.shows(gap) for other in outcome.passed if other is not item)


@pytest.mark.parametrize("item_type", [grammar, transition])
def test_the_examples_yield_items(item_type):
    yields = [any(written(item_type, text, "act", window=each).passed for each in windows(text)) for text in EXAMPLES]
    assert yields and all(yields)


def test_a_rival_that_the_model_likes_drops_the_item():
    outcome = written(transition, BECAUSE, rater=Rater(rival="though"))
    assert (outcome.passed, outcome.rejections) == ([], ["second_answer"])


def test_the_model_reads_each_option_in_place():
    rater = Rater()
    (item,) = written(transition, BECAUSE, rater=rater).passed
    ((start, endings),) = rater.calls
    assert [start + ending for ending in endings] == [item.excerpt.replace(GAP, x) for x in (item.key, *item.wrong)]
    assert not start.endswith(" ")


def test_no_model_is_called_for_a_gap_that_is_tried_or_shown_or_beside_hidden_text():
    rater, whole = Rater(), Span(0, len(BECAUSE))
    shows = Candidate("Why?", "A storm", whole)
    hides = Candidate("Which?", "The", Span(0, 3), hidden=(Span(0, 3),))
    for obstacle in ({"tried": written(transition, BECAUSE).tried}, {"taken": [shows]}, {"taken": [hides]}):
        assert not written(transition, BECAUSE, rater=rater, **obstacle).passed
    assert not rater.calls


def test_an_excerpt_grows_only_within_its_paragraph():
    before = "Ships had called there every week since the town was founded."
    assert written(transition, f"{before} {BECAUSE}", "sat").passed[0].excerpt.startswith(before)
    assert not written(transition, f"{before}\n{BECAUSE}", "sat").passed
