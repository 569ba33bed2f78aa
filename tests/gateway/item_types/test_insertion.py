import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.sentences import sentence_spans
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types import insertion
from tests.gateway.item_types.hiding import EXAMPLES, Indifferent, Reciter, written

BEFORE = "Farmers grow barley on the northern hills. Rain falls heavily in early spring. Workers dig deep ditches."
LINKED = "These channels carry the water down to the river."
AFTER = "Barges load grain at the stone quay. Merchants sell flour in the city. Bakers rise before dawn."
PASSAGE = f"{BEFORE} {LINKED} {AFTER}"
SPANS = sentence_spans(PASSAGE)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.sampled_from([PASSAGE, *EXAMPLES]), st.sampled_from(["", "Zoë’s 🌾 notes\n\n"]), st.integers(0, 999))
def test_the_sentence_put_back_at_the_key_restores_the_passage(text, heading, seed):
    passage = heading + text
    items = written(insertion, passage, seed=seed).passed
    assert items
    for item in items:
        sentence = item.hidden[0].of(passage)
        assert sentence in item.question and sentence not in item.excerpt + "".join(item.reasons)
        assert re.findall(r"\[\d\]", item.excerpt) == [option[-3:] for option in item.order] == list(insertion._MARKS)
        assert sorted([item.key, *item.wrong]) == list(item.order) and len(item.reasons) == 4
        restored = re.sub(r"^\[1\] | \[\d\]", "", item.excerpt.replace(item.key[-3:], sentence))
        assert restored == item.context.of(passage)
        assert 0 <= item.merit <= 1


def test_the_key_takes_every_place_and_avoids_those_already_used():
    assert len({written(insertion, PASSAGE, seed=seed).passed[0].key for seed in range(60)}) == 4
    taken = [Candidate("", f"Position [{place}]", SPANS[0]) for place in (1, 2, 4) * 9]
    assert written(insertion, PASSAGE, taken=taken).passed[0].key == "Position [3]"


def test_the_stem_follows_the_exam():
    assert "best belong" in written(insertion, PASSAGE, exam="toeic").passed[0].question
    assert "best fit" in written(insertion, PASSAGE, exam="toefl-classic").passed[0].question


def test_a_sentence_that_reads_as_well_elsewhere_is_dropped():
    outcome = written(insertion, PASSAGE, Indifferent())
    assert (outcome.passed, outcome.rejections, outcome.tried) == ([], ["fits_elsewhere"], [SPANS[3]])


@pytest.mark.parametrize(
    ("passage", "limits"),
    [
        (PASSAGE.replace("These", "Wide"), {}),
        (PASSAGE.replace("Rain falls", "Rain fills channels").replace("load grain", "use channels"), {}),
        (PASSAGE.replace("These channels", "They").replace("in early", "on them in").replace("the stone", "their"), {}),
        (PASSAGE.replace("ditches.", "ditches[2]."), {}),
        (PASSAGE.replace(" These", "\n\nThese"), {}),
        (f"Workers dig deep ditches. {LINKED} Bakers rise before dawn.", {}),
        (PASSAGE, {"tried": [SPANS[3]]}),
        (PASSAGE, {"taken": [Candidate("", "", SPANS[3])]}),
        (PASSAGE, {"taken": [Candidate("", "", SPANS[1], hidden=(SPANS[1], SPANS[5]))]}),
    ],
    ids=["no link", "noun twice", "pronoun twice", "citation", "new paragraph", "short", "tried", "shown", "hidden"],
)
def test_an_unsuitable_window_costs_no_model_call(passage, limits):
    model = Reciter(passage)
    assert not written(insertion, passage, model, **limits).passed
    assert not model.calls
