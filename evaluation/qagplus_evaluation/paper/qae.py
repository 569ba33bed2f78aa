"""Experiment 4: QAE and R-QAE, the Info-HCVAE paper's measures of its pairs."""

import argparse
import re
import string
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec
from itertools import islice

from tqdm import tqdm

from qagplus.errors import InvalidInputError, QagError
from qagplus.sentences import Span
from qagplus_evaluation.paper.cache import Cache, digest, identity, opened
from qagplus_evaluation.paper.estimates import mean, percentage
from qagplus_evaluation.paper.generation import Generation, generating
from qagplus_evaluation.paper.report import Cell, Table, write_report
from qagplus_evaluation.paper.texts import named, paragraphs, read_split
from qagplus_training.settings import TrainingSettings
from qagplus_training.squad import Context

if not (find_spec("torch") and find_spec("transformers")):
    raise QagError('QAE needs torch and transformers: in a clone, run pip install ".[train]"')

from qagplus_evaluation.paper.extractive import Asked, Extractor

_ROWS = {
    ("generated", "human"): "QAE: trained on generated, tested on human",
    ("human", "human"): "Trained on human, tested on human",
    ("human", "generated"): "R-QAE: trained on human, tested on generated",
    ("generated", "generated"): "Trained on generated, tested on generated",
}
_PUNCTUATION = str.maketrans("", "", string.punctuation)


def run(options: argparse.Namespace) -> None:
    if not (options.pairs and options.test_pairs and options.epochs):
        raise InvalidInputError("--pairs, --test-pairs and --epochs must be above zero")
    sizes = {"train": options.pairs, "test": options.test_pairs}
    sets = {
        name: {part: read_split(path, part, options.seed) for part in sizes}
        for name, path in named(options.sets).items()
    }
    with generating(options.output, options.seed) as generation:
        pairs = {
            name: {part: _pairs(generation, contexts, sizes[part], options.seed) for part, contexts in parts.items()}
            for name, parts in sets.items()
        }
    tables = []
    with opened(options.output) as store:
        for name, parts in pairs.items():
            rows: dict[str, dict[str, Cell]] = {label: {} for label in _ROWS.values()}
            for author, training in parts["train"].items():
                for tested, figures in _tested(training, parts["test"], options, store).items():
                    rows[_ROWS[author, tested]] = figures
            scale = f"{len(parts['train']['human']):,} training pairs, epochs: {options.epochs}"
            tables.append(Table(f"{name}: {options.backbone}, {scale}", rows))
    write_report(options, "Experiment 4: QAE and R-QAE", tables, generation.models)


def overlap(given: str, answers: list[str]) -> tuple[bool, float]:
    """SQuAD 1.1's exact match and F1, each against the answer that suits it best."""

    def tokens(text: str) -> list[str]:
        return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split()

    own, rights = tokens(given), list(map(tokens, answers))
    f1 = max(2 * (Counter(own) & Counter(right)).total() / max(len(own) + len(right), 1) for right in rights)
    return own in rights, f1


def _pairs(generation: Generation, contexts: list[Context], size: int, seed: int) -> dict[str, list[Asked]]:
    """Equally many of each author's, from the start of the same contexts."""
    written = (Asked(each.text, one.text, one.answers, each.text) for each in contexts for one in each.questions)
    human = list(islice(written, size))
    made = islice(_generated(generation, contexts, seed), len(human))
    generated = list(tqdm(made, "Generating", len(human), unit="pair", leave=False, disable=None))
    if not generated:
        raise InvalidInputError("No text of a data set has a complete English sentence to ask about")
    return {"generated": generated, "human": human[: len(generated)]}


def _generated(generation: Generation, contexts: list[Context], seed: int) -> Iterator[Asked]:
    for text, source in paragraphs((context.text for context in contexts), seed):
        for pair in generation.pairs(text):
            yield Asked(text, pair.question, (Span(pair.span.start, pair.span.end),), source)


def _tested(
    training: list[Asked], tests: dict[str, list[Asked]], options: argparse.Namespace, store: Cache
) -> dict[str, dict[str, Cell]]:
    """The model is trained, or loaded, only if one of its answers is missing."""
    name = digest(identity(options.backbone), training, options.epochs, options.seed)[:12]

    @cache
    def trained() -> Extractor:
        extractor, folder = Extractor(options.backbone, options.seed), options.output / "readers" / name
        extractor.train(training, TrainingSettings([], folder, name, epochs=options.epochs, seed=options.seed))
        return extractor

    def answer(pair: Asked) -> bytes:
        return trained().answer(pair.passage, pair.question).encode()

    figures: dict[str, dict[str, Cell]] = {}
    for author, pairs in tests.items():
        results = []
        for pair in tqdm(pairs, "Answering", leave=False, disable=None):
            given = store.get(("reader", name, pair.passage, pair.question), partial(answer, pair)).decode()
            results.append((pair.source, *overlap(given, [span.of(pair.passage) for span in pair.answers])))
        figures[author] = {
            "Exact match": percentage((source, exact) for source, exact, _ in results),
            "F1": mean(((source, 100 * f1) for source, _, f1 in results), 0, 100),
        }
    return figures
