"""Runs an exported decoder over a tree of texts, so that a start which several share is read once."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from itertools import compress

import numpy as np

from qagplus_serving.runtime.graph import PROBES
from qagplus_serving.runtime.session import Arrays, Lane, LanedGraph, check_length

Branch = tuple[int, ...]
"""A path from the root. A branch continues the branches whose paths begin its own, and sees no other."""
TRUNK: Branch = ()
_CHUNK = 128
"""A long prompt goes in pieces, so that others' steps and cancellation need not wait for all of it."""


@dataclass(frozen=True)
class Row:
    branch: Branch
    token: int
    wanted: bool = False
    """Whether to predict what follows this token."""
    probes: tuple[int, ...] = ()
    """Next tokens whose log-probabilities to report."""


def rows_of(branch: Branch, tokens: list[int], last_wanted: bool = True) -> list[Row]:
    return [Row(branch, token, last_wanted and index == len(tokens)) for index, token in enumerate(tokens, 1)]


class TextTree:
    """One request's key-value cache. A branch must be complete before those that continue it begin."""

    def __init__(self, graph: LanedGraph) -> None:
        self._graph = graph
        self._cache = graph.empty_cache(1)
        self._branches: list[Branch] = []
        self._lengths: Counter[Branch] = Counter()

    async def extend(self, rows: list[Row]) -> Arrays:
        """Appends tokens to their branches; returns the graph's outputs for the wanted ones, in order."""
        positions = []
        for row in rows:
            positions.append(sum(self._lengths[branch] for branch in _lineage(row.branch)))
            self._lengths[row.branch] += 1
        check_length(max(positions) + 1)
        chunks = [slice(start, start + _CHUNK) for start in range(0, len(rows), _CHUNK)]
        parts = [await self._step(rows[chunk], positions[chunk]) for chunk in chunks]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def fork(self) -> "TextTree":
        """A tree that goes on by itself. The arrays are shared, since a step replaces them and never changes them."""
        tree = copy(self)
        tree._branches, tree._lengths = self._branches.copy(), self._lengths.copy()
        return tree

    def lower_half(self) -> "TextTree":
        """A fork that runs the first stage alone. It predicts nothing, and gives the `states` of all its rows."""
        tree = self.fork()
        tree._cache = {name: self._cache[name] for name in self._graph.empty_cache(1, stages=1)}
        return tree

    def forget(self, branches: Iterable[Branch]) -> None:
        """Frees the cache of these branches and of all that continue them."""
        roots = set(branches)
        self._lengths = Counter({each: n for each, n in self._lengths.items() if roots.isdisjoint(_lineage(each))})
        kept = [roots.isdisjoint(_lineage(branch)) for branch in self._branches]
        if not all(kept):
            self._branches = list(compress(self._branches, kept))
            self._cache = {name: value.compress(kept, axis=2) for name, value in self._cache.items()}

    async def _step(self, rows: list[Row], positions: list[int]) -> Arrays:
        lineages = {row.branch: _lineage(row.branch) for row in rows}
        self._branches += [row.branch for row in rows]
        related = {branch: [other in lineage for other in self._branches] for branch, lineage in lineages.items()}
        order = np.arange(len(self._branches))
        visible = np.array([related[row.branch] for row in rows]) & (order <= order[-len(rows) :, None])
        inputs = {
            "tokens": np.array([row.token for row in rows]),
            "positions": np.array(positions),
            "wanted": np.array([row.wanted for row in rows]),
            "probes": np.array([(*row.probes, *[0] * PROBES)[:PROBES] for row in rows]),
        }
        mask = np.where(visible, np.float32(0), np.float32(-np.inf))
        outputs, self._cache = await self._graph.run(Lane(inputs, self._cache | {"mask": mask}))
        return outputs


def _lineage(branch: Branch) -> set[Branch]:
    return {branch[:depth] for depth in range(len(branch) + 1)}
