import asyncio

import pytest
from scipy import stats

from qagplus_distractor.recipes.paper import bleu_filtered
from qagplus_evaluation.paper import bleu
from qagplus_evaluation.paper.cache import identity
from qagplus_evaluation.paper.estimates import difference, mean, percentage
from qagplus_evaluation.paper.qae import overlap
from qagplus_evaluation.paper.texts import as_prose, paragraphs
from tests.servers import example


def apart(values):
    return [(str(number), value) for number, value in enumerate(values)]


@pytest.mark.parametrize("hits", [0, 13, 40])
def test_independent_outcomes_get_about_the_exact_binomial_interval(hits):
    found, exact = percentage(apart([1] * hits + [0] * (40 - hits))), stats.binomtest(hits, 40).proportion_ci()
    assert (found.low, found.high) == pytest.approx((100 * exact.low, 100 * exact.high), abs=0.3)


def test_repeats_within_a_text_add_no_certainty():
    outcomes = apart([1, 0, 1, 1, 0, 1, 0, 1])
    once, repeated = percentage(outcomes), percentage(outcomes * 10)
    assert (repeated.count, repeated.texts) == (80, 8)
    assert repeated.low <= once.low < once.high <= repeated.high
    assert mean(outcomes * 10, 0, 1).low == pytest.approx(mean(outcomes, 0, 1).low)
    assert (percentage([]), percentage([("a", 1), ("a", 0)]).low) == (None, None)


def test_the_difference_is_the_paired_t_interval_over_shared_texts():
    first, second = [1, 0.5, 0.75, 1, 0.25], [0.5, 0.5, 0.25, 0.75, 0.5]
    found = difference([*apart(first), ("alone", 0)], apart(second) * 2)
    low, high = stats.ttest_rel(first, second).confidence_interval()
    assert (found.value, found.low, found.high, found.texts) == pytest.approx((20, 100 * low, 100 * high, 5))


def test_bleu_measures_agree_with_the_recipe_s_tally():
    async def candidates():
        for text in ("the old stone bridge too", "the new iron gate", "a wall", "the old well"):
            yield text

    pool = asyncio.run(bleu_filtered("the old stone bridge", candidates()))
    assert bleu.accepted(pool) == [True] * pool.bleu.accepted + [False] * pool.bleu.rejected == [True] * 3 + [False]
    assert sum(bleu.scores(pool)) == pytest.approx(pool.bleu.sum)


def test_exact_match_and_f1():
    assert overlap("The Denver Broncos.", ["Panthers", "denver broncos"]) == (True, 1)
    assert overlap("in late 1990", ["1990", "early"]) == (False, 0.5)
    assert overlap("", ["1990"]) == (False, 0)


def test_every_text_gives_a_paragraph_before_any_gives_two():
    texts = [example("archaeology"), "1 2 3", example("narrative")]
    found = list(paragraphs(texts, 0))
    assert [each.source for each in found[:4]] == texts[::2] * 2
    assert len(set(found)) == len(found)


def test_a_tokenised_transcript_gets_its_sentences_back():
    assert as_prose("well , i paid 3.5 dollars . why ? it's late .") == "Well, I paid 3.5 dollars. Why? It's late."
    assert as_prose("As it is . i") == "As it is . i"


def test_a_model_is_known_by_its_weights(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"one")
    first = identity(tmp_path)
    (tmp_path / "checkpoint.pt").write_bytes(b"not weights")
    assert identity(tmp_path) == first
    (tmp_path / "model.safetensors").write_bytes(b"another")
    assert identity(tmp_path) != first
