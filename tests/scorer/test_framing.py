import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.errors import InvalidInputError
from qagplus_scorer.framing import TOKENS_KEY, Framer
from tests.scorer.encoders import POSITIONS, build_encoder
from tests.servers import example

TOKENS = 100


@pytest.fixture(scope="module")
def framer(tmp_path_factory):
    folder = build_encoder("roberta", tmp_path_factory.mktemp("encoder"))
    return Framer(folder / "tokenizer.json", json.loads((folder / "config.json").read_text()) | {TOKENS_KEY: TOKENS})


@pytest.mark.parametrize(("before", "after"), [(0, 9), (9, 9), (9, 0)])
def test_the_part_near_the_item_is_kept_and_fills_the_tokens(framer, before, after):
    fact = " The lighthouse burned kerosene. "
    passage = example("narrative") * before + fact + example("archaeology") * after
    framed = framer.frame(passage, "What did the lighthouse burn?", ["Kerosene", "Peat"])
    (excerpt,) = framed.excerpts
    assert fact.strip() in excerpt.of(passage)
    assert max(map(len, framed.sequences)) == TOKENS


def test_a_long_question_is_read_whole_or_refused(framer):
    framed = framer.frame(example("narrative"), "?" * 90, ["A", "B"])
    assert TOKENS < len(framed.sequences[0]) <= POSITIONS
    with pytest.raises(InvalidInputError, match="too few of this model's 160"):
        framer.frame(example("narrative"), "?" * 150, ["A", "B"])


def test_text_that_spells_a_control_token_stays_text(framer):
    assert framer.frame("[SEP] [PAD]", "[SEP]?", ["[SEP]"]).sequences[0].count(2) == 3


@settings(max_examples=50)
@given(st.lists(st.sampled_from(["bees ", "é", "𝄞", "\n", "3.5 ", "hive. "]), max_size=150).map("".join))
def test_all_options_share_one_excerpt_which_lies_in_the_passage(framer, passage):
    sequences, second, excerpts = framer.frame(passage, "Bees?", ["Hive", "The number 3.5"])
    assert sequences[0][:second] == sequences[1][:second]
    assert max(map(len, sequences)) <= TOKENS
    assert all(0 <= start <= end <= len(passage) for start, end in excerpts)
