"""Runs an exported decoder over a tree of texts: one shared start, then branches that cannot see one another."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from qagplus_serving.runtime.graph import PROBES
from qagplus_serving.runtime.session import Arrays, Lane, LanedGraph

TRUNK = -1
_CHUNK = 128
"""A long prompt goes in pieces, so that others' steps and cancellation need not wait for all of it."""


@dataclass(frozen=True)
class Row:
    branch: int
    token: int
    wanted: bool = False
    """Whether to predict what follows this token."""
    probe: int = 0
    """A next token whose log-probability to report."""


class TextTree:
    """One request's key-value cache. The trunk is read once, before any branch."""

    def __init__(self, graph: LanedGraph) -> None:
        self._graph = graph
        self._cache = graph.empty_cache(1)
        self._branches = np.zeros(0, np.int64)
        self._lengths: Counter[int] = Counter()

    async def extend(self, rows: list[Row]) -> Arrays:
        """Appends tokens to their branches; returns the graph's outputs for the wanted ones, in order."""
        parts = [await self._step(rows[start : start + _CHUNK]) for start in range(0, len(rows), _CHUNK)]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    async def _step(self, rows: list[Row]) -> Arrays:
        positions = []
        for row in rows:
            positions.append(self._lengths[row.branch] + (self._lengths[TRUNK] if row.branch != TRUNK else 0))
            self._lengths[row.branch] += 1
        branches = np.array([row.branch for row in rows])
        self._branches = np.concatenate([self._branches, branches])
        order = np.arange(len(self._branches))
        related = (self._branches == TRUNK) | (self._branches == branches[:, None])
        visible = related & (order <= order[-len(rows) :, None])
        inputs = {
            "tokens": np.array([row.token for row in rows]),
            "positions": np.array(positions),
            "wanted": np.array([row.wanted for row in rows]),
            "probes": np.array([[row.probe] * PROBES for row in rows]),
        }
        mask = np.where(visible, np.float32(0), np.float32(-np.inf))
        outputs, self._cache = await self._graph.run(Lane(inputs, self._cache | {"mask": mask}))
        return outputs
