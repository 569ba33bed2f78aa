"""The fine-tuned writer: a paragraph is read once, and all its questions' options are decoded together."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np

from qagplus_distractor import prompt
from qagplus_distractor.forms import tidy
from qagplus_serving.runtime.causal import TRUNK, Branch, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Vocabulary
from qagplus_serving.runtime.session import Hardware, LanedGraph

_KEY_TOKENS = 28
_KEY_TEMPERATURE = 0.1
_LIST_TOKENS = 64
_LIST_LENGTH = 4
_LIST_TEMPERATURES = (0.5, 0.8)
"""One list of wrong options for each. Two short lists take fewer steps than a long one, and repeat themselves less."""
_LEAST_RELATIVE_PROBABILITY = 0.12


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    reworded: bool


class Writer:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.vocabulary = Vocabulary(folder / "tokenizer.json")
        self._graph = LanedGraph(folder / "decoder.onnx", hardware)

    async def read(self, paragraph: str) -> TextTree:
        tree, tokens = TextTree(self._graph), self.vocabulary.encode(prompt.paragraph_prompt(paragraph))
        await tree.extend(rows_of(TRUNK, tokens, last_wanted=False))
        return tree

    async def rate(self, start: str, endings: list[str]) -> list[float]:
        """Each ending's log-probability. Tokens that all the whole texts share are read once."""
        texts = [self.vocabulary.encode(f"\n{start}{ending}") for ending in endings]
        known = _shared_length([self.vocabulary.encode(f"\n{start}"), *texts])
        first_scored, shared = max(known, 1) - 1, max(_shared_length(texts), 1) - 1
        rows = [
            Row((number,) if place >= shared else TRUNK, token, place >= first_scored, following)
            for number, tokens in enumerate(texts)
            for place, (token, following) in enumerate(pairwise(tokens))
            if place >= shared or not number
        ]
        totals: Counter[Branch] = Counter()
        if scored := [row for row in rows if row.wanted]:
            outputs = await TextTree(self._graph).extend(rows)
            for row, score in zip(scored, outputs["probed"][:, 0].tolist(), strict=True):
                totals[row.branch] += score
        return [totals[TRUNK] + totals[number,] for number in range(len(endings))]


class Writing:
    """Keys, and then wrong options, for the questions on one paragraph. Questions are named by number."""

    def __init__(self, tree: TextTree, vocabulary: Vocabulary, seed: int) -> None:
        self._tree, self._vocabulary, self._random = tree, vocabulary, np.random.default_rng(seed)
        self._written: dict[Branch, list[int]] = {}

    async def keys(self, questions: dict[int, Question]) -> dict[int, str]:
        """A key that the writer did not finish is left out."""
        starts: dict[Branch, tuple[list[int], float]] = {}
        for number, question in questions.items():
            pieces = prompt.item_prompt(question.answer, question.text, question.reworded)
            starts[number,] = [token for piece in pieces for token in self._vocabulary.encode(piece)], _KEY_TEMPERATURE
        texts = await self._decode(starts, _KEY_TOKENS, lambda text: False)
        return {number: key for (number,), text in texts.items() if (key := parse_key(text))}

    async def wrong_options(self, numbers: list[int]) -> dict[int, list[str]]:
        """For these questions alone. Nothing more can be written afterwards."""
        self._tree.forget(branch for branch in self._written if branch[0] not in numbers)
        label = self._vocabulary.encode(prompt.WRONG_LABEL)
        # The token that ended a key has not been read yet.
        starts: dict[Branch, tuple[list[int], float]] = {
            (number, index): ([self._written[number,][-1], *label], temperature)
            for number in numbers
            for index, temperature in enumerate(_LIST_TEMPERATURES)
        }
        pools: dict[int, dict[str, None]] = {number: {} for number in numbers}
        texts = await self._decode(starts, _LIST_TOKENS, lambda text: text.count(prompt.SEPARATOR) >= _LIST_LENGTH)
        self._tree.forget(self._written)
        for (number, _), text in texts.items():
            pools[number] |= dict.fromkeys(parse_wrong(text))
        return {number: list(pool) for number, pool in pools.items()}

    async def _decode(
        self, starts: dict[Branch, tuple[list[int], float]], limit: int, is_enough: Callable[[str], bool]
    ) -> dict[Branch, str]:
        """Continues each branch from its tokens, at its temperature, to the end of the line at most."""
        texts = dict.fromkeys(starts, "")
        rows = [row for branch, (tokens, _) in starts.items() for row in rows_of(branch, tokens)]
        while rows:
            outputs = await self._tree.extend(rows)
            branches, rows = [row.branch for row in rows if row.wanted], []
            for branch, best, scores in zip(branches, outputs["best"], outputs["best_scores"], strict=True):
                noisy = scores / starts[branch][1] + self._random.gumbel(size=len(scores))
                likely = scores >= scores[0] + np.log(_LEAST_RELATIVE_PROBABILITY)
                written = self._written.setdefault(branch, [])
                written.append(int(best[np.where(likely, noisy, -np.inf).argmax()]))
                text = texts[branch] = self._vocabulary.decode(written)
                if "\n" not in text and len(written) < limit and not is_enough(text):
                    rows += rows_of(branch, written[-1:])
        return texts


def _shared_length(texts: list[list[int]]) -> int:
    return len(list(takewhile(lambda tokens: len(set(tokens)) == 1, zip(*texts, strict=False))))


def parse_key(text: str) -> str:
    line, end, _ = text.partition("\n")
    return tidy(line) if end else ""


def parse_wrong(text: str) -> list[str]:
    """The options that the writer finished."""
    line, end, _ = text.partition("\n")
    return [tidy(option) for option in re.split(f"[{prompt.SEPARATOR}\n]", line + end)[:-1]]
