import asyncio

import pytest

from qagplus_distractor.lists import next_members
from tests.distractor.bigrams import decoder_of

FOLLOWING = {
    "start": {" and": -0.1, " bone": -1.0, " very": -1.5, " pots": -2.0},
    " bone": {" needles": -2.0},
    " needles": {",": -0.5},
    " pots": {" and": -0.5},
    " very": {" very": -0.1},
}


def test_members_are_whole_phrases_likeliest_first():
    members = asyncio.run(next_members(decoder_of(FOLLOWING), "start"))
    assert [member.text for member in members] == ["pots", "bone needles"]
    assert [member.log_probability for member in members] == pytest.approx([-2.5, -3.5])
