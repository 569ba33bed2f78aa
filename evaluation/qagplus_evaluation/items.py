"""Multiple-choice items to measure: ours, or a data set's."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from qagplus.client import Client
from qagplus.errors import InvalidInputError
from qagplus.formats.items import student_passage
from qagplus.formats.typed import openings
from qagplus.v1.common_pb2 import Difficulty, Quiz
from qagplus_evaluation.figures import credit
from qagplus_training.datasets import read_json_lines


@dataclass(frozen=True)
class KeyedItem:
    passage: str
    question: str
    options: list[str]
    key: int
    group: str
    """Our item's difficulty, or "control" for another author's."""
    type: str = ""
    excerpt: str = ""
    ordered: bool = False
    typed: tuple[str, ...] = ()
    """The whole words to be typed, for an item without options."""

    @property
    def text(self) -> str:
        return self.excerpt or self.passage


def quiz_items(quiz: Quiz) -> list[KeyedItem]:
    """As a student sees them."""
    passage = student_passage(quiz)
    return [
        KeyedItem(
            "" if item.excerpt else passage,
            item.question,
            [option.text for option in item.options],
            next((index for index, option in enumerate(item.options) if option.correct), 0),
            Difficulty.Name(item.difficulty).removeprefix("DIFFICULTY_").lower(),
            item.type,
            item.excerpt,
            item.ordered,
            tuple(map(str.__add__, openings(item), item.typed_answers)),
        )
        for item in quiz.items
    ]


def read_items(path: Path, limit: int | None, seed: int) -> list[KeyedItem]:
    try:
        lines = read_json_lines(path)
        items = [
            KeyedItem(line["passage"], line["question"], line["options"], int(line["answer"]), "control")
            for line in lines
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidInputError(
            f"Each line of {path} needs a passage, a question, options and the answer's index"
        ) from error
    return random.Random(seed).sample(items, limit) if limit and limit < len(items) else items


def answered(client: Client, items: Sequence[KeyedItem], with_passage: bool = True) -> list[float]:
    """For each item, whether the answer model picks its key."""

    def outcome(item: KeyedItem) -> float:
        answer = client.score(item.text if with_passage else "", item.question, item.options)
        return credit(answer.probabilities, item.key)

    with ThreadPoolExecutor(4) as pool:
        return list(tqdm(pool.map(outcome, items), "Answering", len(items), leave=False, disable=None))
