"""Filters a draft into a pool, and ranks the sets of three that can be drawn from it."""

from itertools import combinations
from math import log
from statistics import fmean

from qagplus.v1.distractor_pb2 import OptionPool
from qagplus.words import presence, similarity
from qagplus_distractor import flaws
from qagplus_distractor.forms import tidy
from qagplus_distractor.writer import Draft


def filtered_pool(paragraph: str, question: str, draft: Draft) -> OptionPool:
    pool, key = OptionPool(), tidy(draft.key)
    if flaw := flaws.key_flaw(question, key) if key else "malformed":
        pool.rejected.add(text=key, reason=flaw)
        return pool
    pool.key = key
    for option in map(tidy, draft.wrong):
        if flaw := flaws.wrong_flaw(question, key, option, list(pool.wrong)):
            pool.rejected.add(text=option, reason=flaw)
        else:
            pool.wrong.append(option)
    sets = {members: [pool.wrong[index] for index in members] for members in combinations(range(len(pool.wrong)), 3)}
    for members in sorted(sets, key=lambda members: _mismatch(paragraph, key, sets[members])):
        if flaw := flaws.set_flaw(paragraph, key, sets[members]):
            pool.rejected.add(text=" / ".join(sets[members]), reason=flaw)
        else:
            pool.sets.add(members=members)
    return pool


def _mismatch(paragraph: str, key: str, wrong: list[str]) -> float:
    """Low when the three differ from one another, and match the key in length and in presence in the paragraph."""
    alike = max(similarity(first, second) for first, second in combinations(wrong, 2))
    length = fmean(abs(log(len(option) / len(key))) for option in wrong)
    second_most_present = sorted(presence(option, paragraph) for option in wrong)[1]
    return alike + length + max(presence(key, paragraph) - second_most_present, 0) / 2
