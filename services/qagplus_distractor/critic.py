"""The critic: linear probes on what the writer's backbone makes of a question or an option, read afresh.

The probes read the backbone's middle layer, which lies below every adapter, so they hold for any writer on it.
"""

from enum import IntEnum
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from qagplus_serving.runtime.causal import Branch, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Adapter, Vocabulary

NO_DOUBT = 20.0
"""The bias, in log-odds, of a probe that has nothing to go on."""
_REVIEW = -1
"""Keeps the critic's branches apart from the writer's, so that it does not read an option as its own work."""


class Probe(IntEnum):
    CLEAR_QUESTION = 0
    SOUND_KEY = 1
    SENSIBLE_OPTION = 2
    WRONG_OPTION = 3
    TEMPTING_OPTION = 4
    HIDDEN_KEY = 5
    """That common sense does not pick the key. It reads the key's features less the wrong options' mean."""


class Review:
    """Reads questions, then their options, after a paragraph. Each gives one row of features."""

    def __init__(self, tree: TextTree, vocabulary: Vocabulary) -> None:
        self._tree, self._encode = tree, vocabulary.encode
        self._places = count()

    async def questions(self, questions: dict[int, str]) -> dict[int, np.ndarray]:
        if not questions:
            return {}
        features = await self._read([((_REVIEW, index), "Question:", f" {text}") for index, text in questions.items()])
        return dict(zip(questions, features[:, None], strict=True))

    async def options(self, options: dict[int, list[str]]) -> dict[int, np.ndarray]:
        """`options` are listed by the index of a question that was read. An empty list gives no entry."""
        options = {index: listed for index, listed in options.items() if listed}
        if not options:
            return {}
        texts: list[tuple[Branch, str, str]] = [
            ((_REVIEW, index, next(self._places)), "\nAnswer:", f" {option}.")
            for index, listed in options.items()
            for option in listed
        ]
        ends = np.cumsum([len(listed) for listed in options.values()])
        features = await self._read(texts)
        self._tree.forget(branch for branch, _, _ in texts)
        return dict(zip(options, np.split(features, ends[:-1]), strict=True))

    async def _read(self, texts: list[tuple[Branch, str, str]]) -> np.ndarray:
        rows: list[Row] = []
        ends = []
        for branch, label, text in texts:
            rows += rows_of(branch, self._encode(label), last_wanted=False)
            rows += [Row(branch, token, wanted=True) for token in self._encode(text)]
            ends.append(sum(row.wanted for row in rows))
        states = np.split((await self._tree.extend(rows))["states"], ends[:-1])
        return np.array([np.concatenate([each.mean(0), each[-1]]) for each in states])


class Critic:
    def __init__(self, path: Path) -> None:
        file = Adapter(path, holding="probe_weights")
        self.backbone, weights = file.backbone, file.weights()
        # A critic that was trained without the last probes has no doubts about what they ask.
        lacking = len(Probe) - len(weights["probe_biases"])
        self._weights = np.pad(weights["probe_weights"], ((0, lacking), (0, 0)))
        self._biases = np.pad(weights["probe_biases"], (0, lacking), constant_values=NO_DOUBT)

    def probabilities(self, probe: Probe, features: np.ndarray, evidence: ArrayLike = 0.0) -> list[float]:
        """`evidence` is from elsewhere, in log-odds."""
        odds = (features * self._weights[probe]).sum(-1) + self._biases[probe] + evidence
        return (0.5 + np.tanh(odds / 2) / 2).tolist()
