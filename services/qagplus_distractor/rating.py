"""How likely the language model finds texts. A token that several share is read once."""

from collections import defaultdict
from collections.abc import Sequence

from qagplus_serving.runtime.causal import TRUNK, Branch, Row, TextTree

Tokens = tuple[int, ...]


async def log_probabilities(tree: TextTree, texts: Sequence[Tokens], first_scored: int) -> list[float]:
    """For each text, of its tokens from place `first_scored` on. At most PROBES texts may part at one place."""
    following: dict[Tokens, dict[int, None]] = defaultdict(dict)
    for text in texts:
        for place in range(1, len(text)):
            following[text[:place]][text[place]] = None
    branches: dict[Tokens, Branch] = {(): TRUNK}
    rows: dict[Tokens, Row] = {}
    for start in sorted(following, key=len):
        before, token = start[:-1], start[-1]
        branches[start] = branches[before] + (() if len(following.get(before, ())) == 1 else (token,))
        rows[start] = Row(branches[start], token, len(start) >= first_scored, tuple(following[start]))
    scored = [start for start, row in rows.items() if row.wanted]
    probed = (await tree.extend(list(rows.values())))["probed"].tolist() if scored else []
    scores = {
        (*start, token): score
        for start, row in zip(scored, probed, strict=True)
        for token, score in zip(following[start], row, strict=False)
    }
    return [sum(scores.get(text[:end], 0.0) for end in range(1, len(text) + 1)) for text in texts]
