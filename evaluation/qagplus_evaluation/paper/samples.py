"""The multiple-choice items that an experiment used: how they are made, saved and read again."""

import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from qagplus.client import Difficulty
from qagplus.files import replacing
from qagplus.v1.generator_pb2 import Pair
from qagplus_evaluation.items import quiz_items
from qagplus_evaluation.paper.cache import digest, seed_of
from qagplus_evaluation.paper.generation import Generation
from qagplus_evaluation.paper.texts import Paragraph
from qagplus_training.records import expecting, read_records


@dataclass(frozen=True)
class Sample:
    """Its saved form is one that `qagplus score` and `qagplus train` read."""

    data_set: str
    recipe: str
    level: str
    source: str
    """Names the whole text. Items on one text are not independent."""
    passage: str
    question: str
    options: list[str]
    answer: int


def source_name(text: str) -> str:
    return digest(text)[:12]


def pool_samples(
    generation: Generation, data_set: str, paragraph: Paragraph, pairs: Sequence[Pair], recipe: str, level: str
) -> list[Sample]:
    """An item for each pair that gets three wrong options."""
    samples, source = [], source_name(paragraph.source)
    for pair, pool in zip(pairs, generation.pools(paragraph.text, pairs, recipe, level), strict=True):
        if pool.sets:
            options = [pool.key, *(pool.wrong[index] for index in pool.sets[0].members)]
            random.Random(seed_of(pair.question, options)).shuffle(options)
            key = options.index(pool.key)
            samples.append(Sample(data_set, recipe, level, source, paragraph.text, pair.question, options, key))
    return samples


def verified_samples(
    generation: Generation, data_set: str, paragraph: Paragraph, count: int, level: Difficulty
) -> list[Sample]:
    source = source_name(paragraph.source)
    return [
        Sample(data_set, "verified", level, source, paragraph.text, item.question, item.options, item.key)
        for item in quiz_items(generation.quiz(paragraph.text, count, level))
    ]


def save_samples(samples: Iterable[Sample], folder: Path, experiment: str) -> None:
    with replacing(folder / f"{experiment}-items.jsonl") as scratch:
        scratch.write_text("".join(json.dumps(asdict(sample)) + "\n" for sample in samples))


def saved_samples(folder: Path) -> list[Sample]:
    samples = []
    for place, record in (each for path in sorted(folder.glob("*-items.jsonl")) for each in read_records(path)):
        with expecting(place, "an experiment's item"):
            samples.append(Sample(**record))
    return samples
