"""The fine-tuned writer: a paragraph is read once, and all its questions' options are decoded together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path
from statistics import fmean

from async_lru import alru_cache

from qagplus_distractor import prompt
from qagplus_distractor.decoding import GREEDY, Decoder
from qagplus_distractor.forms import tidy
from qagplus_distractor.rating import log_probabilities
from qagplus_serving.runtime.causal import TRUNK, Branch, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Vocabulary
from qagplus_serving.runtime.export_causal import HALVES
from qagplus_serving.runtime.session import Hardware, LanedGraph

_KEY_TOKENS = 28
_LIST_TOKENS = 40
_LIST_LENGTH = 4
_LIST_TEMPERATURES = (0.5, 0.8)
"""One list of wrong options for each. Two short lists take fewer steps than a long one, and repeat themselves less."""
_PARAGRAPHS_KEPT, _SECONDS_KEPT = 32, 180
"""A quiz comes back to a paragraph for each item type and each try. One of usual length takes 25 MB."""
_LONGEST_KEPT = 320
"""In tokens."""


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    reworded: bool


@dataclass(frozen=True)
class Written:
    text: str
    log_probability: float
    """Of an average token."""


class Writer:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.vocabulary = Vocabulary(folder / "tokenizer.json")
        self._graph = LanedGraph([folder / name for name in HALVES], hardware)
        self._remembered = alru_cache(_PARAGRAPHS_KEPT, ttl=_SECONDS_KEPT)(self._read_afresh)

    def blank(self) -> TextTree:
        return TextTree(self._graph)

    async def read(self, paragraph: str) -> TextTree:
        tokens = tuple(self.vocabulary.encode(prompt.paragraph_prompt(paragraph)))
        return (await (self._remembered if len(tokens) <= _LONGEST_KEPT else self._read_afresh)(tokens)).fork()

    async def _read_afresh(self, tokens: tuple[int, ...]) -> TextTree:
        tree = self.blank()
        await tree.extend(rows_of(TRUNK, list(tokens), last_wanted=False))
        return tree

    async def rate(self, start: str, endings: list[str]) -> list[float]:
        """Each ending's log-probability."""
        texts = [tuple(self.vocabulary.encode(f"\n{start}{ending}")) for ending in endings]
        known = _shared_length([self.vocabulary.encode(f"\n{start}"), *texts])
        return await log_probabilities(self.blank(), texts, known)


class Writing:
    """Keys, and then wrong options, for the questions on one paragraph. Questions are named by number."""

    def __init__(self, decoder: Decoder, questions: list[Question]) -> None:
        self._decoder, self._questions, self._encode = decoder, questions, decoder.vocabulary.encode
        self._unread: dict[int, list[int]] = {}
        for number, question in enumerate(questions):
            before, text, _ = prompt.item_prompt(question.answer, question.text, question.reworded)
            self._unread[number] = self._encode(before) + self._encode(text)

    async def question_likelihoods(self, numbers: list[int]) -> dict[int, float]:
        """Each of these questions' log-probability, as if the writer had asked it."""
        rows = []
        for number in numbers:
            question, tokens = self._questions[number], self._unread[number]
            first = len(tokens) - len(self._encode(prompt.item_prompt("", question.text, False)[1])) - 1
            pairs = enumerate(pairwise(tokens))
            rows += [Row((number,), token, place >= first, (after,)) for place, (token, after) in pairs]
            self._unread[number] = tokens[-1:]
        scores = (await self._decoder.tree.extend(rows))["probed"][:, 0].tolist() if rows else []
        totals = dict.fromkeys(numbers, 0.0)
        for (number,), score in zip((row.branch for row in rows if row.wanted), scores, strict=True):
            totals[number] += score
        return totals

    async def keys(self, numbers: list[int]) -> dict[int, Written]:
        """For these questions alone. A key that the writer did not finish is left out."""
        self._keep(numbers)
        starts: dict[Branch, tuple[list[int], float]] = {}
        for number in numbers:
            label = prompt.item_prompt("", "", self._questions[number].reworded)[2]
            starts[number,] = self._unread[number] + self._encode(label), GREEDY
        keys = {}
        for (number,), line in (await self._decoder.lines(starts, _KEY_TOKENS)).items():
            self._unread[number] = line.tokens[-1:]
            if key := parse_key(line.text):
                keys[number] = Written(key, fmean(line.scores))
        return keys

    async def wrong_options(self, numbers: list[int]) -> dict[int, list[str]]:
        """For these questions alone. Nothing more can be written afterwards."""
        self._keep(numbers)
        starts: dict[Branch, tuple[list[int], float]] = {
            (number, index): (self._unread[number] + self._encode(prompt.WRONG_LABEL), temperature)
            for number in numbers
            for index, temperature in enumerate(_LIST_TEMPERATURES)
        }
        lists = await self._decoder.lines(
            starts, _LIST_TOKENS, lambda text: text.count(prompt.SEPARATOR) >= _LIST_LENGTH
        )
        self._keep([])
        pools: dict[int, dict[str, None]] = {number: {} for number in numbers}
        for (number, _), line in lists.items():
            pools[number] |= dict.fromkeys(parse_wrong(line.text))
        return {number: list(pool) for number, pool in pools.items()}

    def _keep(self, numbers: list[int]) -> None:
        self._decoder.tree.forget((number,) for number in self._unread if number not in numbers)


def _shared_length(texts: Sequence[Sequence[int]]) -> int:
    return len(list(takewhile(lambda tokens: len(set(tokens)) == 1, zip(*texts, strict=False))))


def parse_key(text: str) -> str:
    line, end, _ = text.partition("\n")
    return tidy(line) if end else ""


def parse_wrong(text: str) -> list[str]:
    return [tidy(option) for option in prompt.listed(text)]
