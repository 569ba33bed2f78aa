"""Samples lines of text on the branches of a tree, all in step."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from qagplus_serving.runtime.causal import Branch, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Vocabulary

GREEDY = 0.1
"""A temperature."""
_LEAST_RELATIVE_PROBABILITY = 0.12


@dataclass
class Line:
    """What was written on a branch. Its last token has not been read yet."""

    text: str = ""
    tokens: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    """Each token's log-probability."""


class Decoder:
    def __init__(self, tree: TextTree, vocabulary: Vocabulary, seed: int) -> None:
        self.tree, self.vocabulary, self.random = tree, vocabulary, np.random.default_rng(seed)

    async def lines(
        self,
        starts: Mapping[Branch, tuple[list[int], float]],
        limit: int,
        is_enough: Callable[[str], bool] = lambda text: False,
        begun: Mapping[Branch, Line] | None = None,
    ) -> dict[Branch, Line]:
        """Reads each branch's tokens and continues it, at its temperature, to the end of the line at most."""
        lines = defaultdict(Line, begun or {})
        rows = [row for branch, (tokens, _) in starts.items() for row in rows_of(branch, tokens)]
        while rows:
            outputs = await self.tree.extend(rows)
            branches, rows = [row.branch for row in rows if row.wanted], []
            for branch, best, scores in zip(branches, outputs["best"], outputs["best_scores"], strict=True):
                line = lines[branch]
                noisy = scores / starts[branch][1] + self.random.gumbel(size=len(scores))
                likely = scores >= scores.max() + np.log(_LEAST_RELATIVE_PROBABILITY)
                choice = np.where(likely, noisy, -np.inf).argmax()
                line.tokens.append(int(best[choice]))
                line.scores.append(float(scores[choice]))
                line.text = self.vocabulary.decode(line.tokens)
                if "\n" not in line.text and len(line.tokens) < limit and not is_enough(line.text):
                    rows += rows_of(branch, line.tokens[-1:])
        return dict(lines)

    async def openings(self, branches: Sequence[Branch], tokens: Sequence[list[int]]) -> list[list[Line]]:
        """Reads each branch's tokens, and begins a line with each of its likeliest next tokens, in that order."""
        outputs = await self.tree.extend([row for each in zip(branches, tokens, strict=True) for row in rows_of(*each)])
        return [
            [Line(self.vocabulary.decode([token]), [token], [score]) for token, score in zip(*row, strict=True)]
            for row in zip(outputs["best"].tolist(), outputs["best_scores"].tolist(), strict=True)
        ]
