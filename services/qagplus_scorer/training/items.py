"""Makes multiple-choice items of any training data."""

import random
import sys
from collections.abc import Iterator
from typing import NamedTuple

from qagplus.errors import InvalidInputError
from qagplus.words import contains
from qagplus_training.datasets import Example, Paragraph, read_files
from qagplus_training.settings import TrainingSettings

_WRONG_OPTIONS = 3
_NEAR_PARAGRAPHS = 8


class Item(NamedTuple):
    passage: str
    question: str
    options: tuple[str, ...]
    """The key first. An encoder reads each option alone, so their order tells it nothing."""


def training_items(settings: TrainingSettings) -> list[Item]:
    chooser, items = random.Random(settings.seed), []
    for path, paragraphs in read_files(settings):
        found = list(items_of(paragraphs))
        found = chooser.sample(found, min(len(found), settings.limit or len(found)))
        print(f"{path}: {len(found):,} items", file=sys.stderr)
        items += found
    if not items:
        raise InvalidInputError("The data holds no multiple-choice item, and too few answers to make one")
    return items


def items_of(paragraphs: list[Paragraph]) -> Iterator[Item]:
    for index, paragraph in enumerate(paragraphs):
        for question, options in paragraph.choices:
            yield Item(paragraph.text, question, options)
        for example in paragraph.examples:
            options = example.options[: 1 + _WRONG_OPTIONS] or _borrowed(example, paragraphs, index)
            if len(options) > 1:
                yield Item(paragraph.text, example.question, options)


def _borrowed(example: Example, paragraphs: list[Paragraph], index: int) -> tuple[str, ...]:
    """The answer, then other questions' answers that neither hold an option nor stand inside one."""
    options = [example.answer.of(paragraphs[index].text)]
    for other in _other_answers(example, paragraphs, index):
        if not any(other == option or contains(option, other) or contains(other, option) for option in options):
            options.append(other)
            if len(options) > _WRONG_OPTIONS:
                break
    return tuple(options)


def _other_answers(example: Example, paragraphs: list[Paragraph], index: int) -> Iterator[str]:
    """The nearest come first: were the key the only option in the part that is read, finding it would teach nothing."""
    own = paragraphs[index]
    for other in sorted(own.examples, key=lambda other: abs(other.answer.start - example.answer.start)):
        if not other.answer.overlaps(example.answer) and other.question != example.question:
            yield other.answer.of(own.text)
    for distance in range(1, _NEAR_PARAGRAPHS + 1):
        for near in (paragraphs[at] for at in (index - distance, index + distance) if 0 <= at < len(paragraphs)):
            yield from (other.answer.of(near.text) for other in near.examples if other.question != example.question)
