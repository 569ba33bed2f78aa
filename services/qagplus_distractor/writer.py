"""The fine-tuned writer: one paragraph is read once, and all its questions' options are decoded together."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from qagplus_distractor import prompt
from qagplus_distractor.forms import tidy
from qagplus_serving.runtime.causal import TRUNK, Row, TextTree, rows_of
from qagplus_serving.runtime.checkpoint import Vocabulary
from qagplus_serving.runtime.session import Hardware, LanedGraph

POOL = 5
_MAX_TOKENS = 100
_KEY_TEMPERATURE = 0.2
_WRONG_TEMPERATURE = 0.55
_LEAST_RELATIVE_PROBABILITY = 0.15


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    reworded: bool


@dataclass
class Draft:
    """What the writer wrote, before any filter. The key is empty when the output was malformed."""

    key: str = ""
    wrong: list[str] = field(default_factory=list)


class Writer:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self.vocabulary = Vocabulary(folder / "tokenizer.json")
        self._graph = LanedGraph(folder / "decoder.onnx", hardware)

    async def read(self, paragraph: str) -> TextTree:
        tree, tokens = TextTree(self._graph), self.vocabulary.encode(prompt.paragraph_prompt(paragraph))
        await tree.extend(rows_of(TRUNK, tokens, last_wanted=False))
        return tree

    async def write(self, tree: TextTree, questions: list[Question], seed: int) -> list[Draft]:
        encode = self.vocabulary.encode
        rows: list[Row] = []
        for branch, question in enumerate(questions):
            pieces = prompt.item_prompt(question.answer, question.text, question.reworded)
            rows += rows_of((branch,), [token for piece in pieces for token in encode(piece)])
        random = np.random.default_rng(seed)
        written: list[list[int]] = [[] for _ in questions]
        texts = [""] * len(questions)
        while rows:
            outputs = await tree.extend(rows)
            branches, rows = [row.branch[0] for row in rows if row.wanted], []
            for branch, best, scores in zip(branches, outputs["best"], outputs["best_scores"], strict=True):
                in_key = "\n" not in texts[branch]
                tokens = [_sample(best, scores, _KEY_TEMPERATURE if in_key else _WRONG_TEMPERATURE, random)]
                if in_key and self.vocabulary.decode(tokens).endswith("\n"):
                    tokens += encode(prompt.WRONG_LABEL)
                written[branch] += tokens
                text = texts[branch] = self.vocabulary.decode(written[branch])
                if text.count("\n") < 2 and text.count(prompt.SEPARATOR) < POOL and len(written[branch]) < _MAX_TOKENS:
                    rows += rows_of((branch,), tokens)
        return [parse_draft(text) for text in texts]


def parse_draft(text: str) -> Draft:
    """Keeps only options that the writer finished."""
    match = re.match(f"([^\n]+)\n{prompt.WRONG_LABEL}([^\n]*\n?)", text)
    if not match:
        return Draft()
    key, *wrong = (tidy(option) for option in (match[1], *re.split(f"[{prompt.SEPARATOR}\n]", match[2])[:-1]))
    return Draft(key, wrong)


def _sample(tokens: np.ndarray, scores: np.ndarray, temperature: float, random: np.random.Generator) -> int:
    likely = scores >= scores[0] + np.log(_LEAST_RELATIVE_PROBABILITY)
    return int(tokens[np.where(likely, scores / temperature + random.gumbel(size=len(scores)), -np.inf).argmax()])
