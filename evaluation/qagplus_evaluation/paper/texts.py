"""Draws the texts to experiment on. Their order is fixed, so a larger sample starts with the smaller one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar

from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage
from qagplus_evaluation.paper.cache import digest
from qagplus_gateway.planning import windows
from qagplus_training.splits import read_set
from qagplus_training.squad import Context

Thing = TypeVar("Thing")


class Paragraph(NamedTuple):
    text: str
    source: str
    """The whole text that it is from."""


def named(paths: Sequence[Path]) -> dict[str, Path]:
    sets = {path.absolute().name.split(".")[0] if path.is_file() else path.resolve().name: path for path in paths}
    if len(sets) < len(paths):
        raise InvalidInputError("Two data sets have the same name, so their results could not be told apart")
    return sets


def drawn(texts: Iterable[str], seed: int) -> list[str]:
    return sorted(set(texts), key=lambda text: digest(seed, text))


def in_turn(groups: Iterable[Iterable[Thing]]) -> Iterator[Thing]:
    """The first of each group, then the second of each, and so on."""
    return (each for each in chain.from_iterable(zip_longest(*groups)) if each is not None)


def read_split(folder: Path, part: str, seed: int) -> list[Context]:
    path = folder / f"{part}.json"
    if not path.is_file():
        raise InvalidInputError(f"{folder} has no {part}.json: give a folder that `qagplus data` wrote")
    contexts = {context.text: context for context in read_set([path])}
    return [contexts[text] for text in drawn(contexts, seed)]


def paragraphs(texts: Iterable[str], seed: int) -> Iterator[Paragraph]:
    """As the gateway cuts them. Every text gives one before any gives a second."""
    others = []
    for text in texts:
        found = [Paragraph(each, text) for each in drawn(filter(_windows, _windows(text)), seed)]
        yield from found[:1]
        others.append(found[1:])
    yield from in_turn(others)


def as_prose(text: str) -> str:
    """Gives a lower-cased, tokenised text, as TOEFL-QA's are, sentences that can be found."""
    if not text.islower():
        return text
    closed_up = re.sub(r" (?=[.,;:!?](?: |$))", "", text)
    return re.sub(r"(?:^|(?<=[.!?] ))\w|\bi\b", lambda letter: letter[0].upper(), closed_up)


def _windows(text: str) -> list[str]:
    """Empty for a text that the gateway would refuse."""
    try:
        passage = clean_passage(text)
    except InvalidInputError:
        return []
    return [window.span.of(passage) for window in windows(passage)]
