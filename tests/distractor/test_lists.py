import asyncio
from types import SimpleNamespace

import numpy as np
import pytest

from qagplus_distractor.decoding import Decoder
from qagplus_distractor.lists import next_members

TOKENS = ["start", " and", " bone", " pots", " needles", ",", " very"]
FOLLOWING = {
    "start": {" and": -0.1, " bone": -1.0, " very": -1.5, " pots": -2.0},
    " bone": {" needles": -2.0},
    " needles": {",": -0.5},
    " pots": {" and": -0.5},
    " very": {" very": -0.1},
}


class Bigrams:
    async def extend(self, rows):
        following = [FOLLOWING[TOKENS[row.token]] for row in rows]
        return {
            "best": [np.array([TOKENS.index(token) for token in each]) for each in following],
            "best_scores": [np.array(list(each.values())) for each in following],
        }


def test_members_are_whole_phrases_likeliest_first():
    vocabulary = SimpleNamespace(encode=lambda text: [0], decode=lambda ids: "".join(TOKENS[each] for each in ids))
    members = asyncio.run(next_members(Decoder(Bigrams(), vocabulary, 0), "beads, knives,"))
    assert [member.text for member in members] == ["pots", "bone needles"]
    assert [member.log_probability for member in members] == pytest.approx([-2.5, -3.5])
