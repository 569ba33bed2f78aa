"""A decoder over a language model that the test writes out: what may follow each token."""

import re
from types import SimpleNamespace

import numpy as np

from qagplus_distractor.decoding import Decoder


def decoder_of(following):
    tokens = list({token: None for before, after in following.items() for token in (before, *after)})
    width = max(map(len, following.values()))
    pattern = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))

    async def extend(rows):
        lists = [list(following[tokens[row.token]].items()) for row in rows if row.wanted]
        lists = [each + [(each[0][0], -99.0)] * (width - len(each)) for each in lists]
        return {
            "best": np.array([[tokens.index(token) for token, _ in each] for each in lists]),
            "best_scores": np.array([[score for _, score in each] for each in lists]),
        }

    vocabulary = SimpleNamespace(
        encode=lambda text: [tokens.index(token) for token in re.findall(pattern, text)],
        decode=lambda ids: "".join(tokens[each] for each in ids),
    )
    return Decoder(SimpleNamespace(extend=extend), vocabulary, 0)
