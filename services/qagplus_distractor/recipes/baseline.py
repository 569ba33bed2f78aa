"""The paper's baseline: the answers to three other questions."""

import random

from qagplus.v1.distractor_pb2 import OptionPool
from qagplus.words import words


def baseline_pools(answers: list[str], seed: int) -> list[OptionPool]:
    chooser, distinct = random.Random(seed), {_wording(answer): answer for answer in answers}
    pools = []
    for key in answers:
        others = [answer for wording, answer in distinct.items() if wording != _wording(key)]
        pool = OptionPool(key=key, wrong=chooser.sample(others, min(len(others), 3)))
        if len(pool.wrong) == 3:
            pool.sets.add(members=range(3))
        pools.append(pool)
    return pools


def _wording(answer: str) -> tuple[str, ...]:
    return tuple(word for word in words(answer) if word not in ("a", "an", "the"))
