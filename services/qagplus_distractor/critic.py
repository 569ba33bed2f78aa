"""The critic: linear probes on what the writer's backbone makes of a question or an option, read afresh.

The probes read the backbone's middle layer, which lies below every adapter, so they hold for any writer on it.
"""

from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from qagplus_serving.runtime.causal import TRUNK, Branch, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Adapter, Vocabulary

NO_DOUBT = 20.0
"""The bias, in log-odds, of a probe that has nothing to go on."""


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

    def __init__(self, paragraph: TextTree, vocabulary: Vocabulary) -> None:
        """It works on a copy of the tree, so it does not read an option as the writer's own work."""
        self._tree, self._encode = paragraph.lower_half(), vocabulary.encode
        self._unread: dict[int, list[int]] = {}

    async def questions(self, questions: dict[int, str]) -> dict[int, np.ndarray]:
        if not questions:
            return {}
        self._unread = {index: self._encode("\nAnswer:") for index in questions}
        label = rows_of(TRUNK, self._encode("Question:"))
        features = await self._read(label, {(index,): f" {text}" for index, text in questions.items()})
        return dict(zip(questions, features[:, None], strict=True))

    async def options(self, options: dict[int, list[str]]) -> dict[int, np.ndarray]:
        """`options` are listed by the index of a question that was read. An empty list gives no entry."""
        options = {index: listed for index, listed in options.items() if listed}
        if not options:
            return {}
        labels = [row for index in options for row in rows_of((index,), self._unread.pop(index, []))]
        texts: dict[Branch, str] = {
            (index, place): f" {option}." for index, listed in options.items() for place, option in enumerate(listed)
        }
        features = await self._read(labels, texts)
        self._tree.forget(texts)
        ends = np.cumsum([len(listed) for listed in options.values()])
        return dict(zip(options, np.split(features, ends[:-1]), strict=True))

    async def _read(self, labels: list[Row], texts: dict[Branch, str]) -> np.ndarray:
        pieces = [labels, *(rows_of(branch, self._encode(text)) for branch, text in texts.items())]
        outputs = await self._tree.extend([row for piece in pieces for row in piece])
        _, *states = np.split(outputs["states"], np.cumsum([len(piece) for piece in pieces[:-1]]))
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
