"""Experiment 2: the answer models' accuracy on baseline, easy, medium and hard items."""

import argparse
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from tqdm import tqdm

from qagplus_evaluation.paper.answering import marks_by_model
from qagplus_evaluation.paper.estimates import percentage
from qagplus_evaluation.paper.generation import LEVELS, Generation, generating
from qagplus_evaluation.paper.report import Cell, Table, scopes, write_report
from qagplus_evaluation.paper.samples import Sample, pool_samples, save_samples, verified_samples
from qagplus_evaluation.paper.texts import Paragraph, named, paragraphs, read_split

_KINDS = [("baseline", ""), *((recipe, level) for recipe in ("paper", "verified") for level in LEVELS)]
_VERIFIED_A_PARAGRAPH = 2


def run(options: argparse.Namespace) -> None:
    sets = {name: read_split(path, "test", options.seed) for name, path in named(options.sets).items()}
    samples: list[Sample] = []
    with generating(options.output, options.seed) as generation:
        for name, contexts in sets.items():
            drawn = list(islice(paragraphs((context.text for context in contexts), options.seed), options.paragraphs))
            for recipe, level in _KINDS:
                size = options.verified_items if recipe == "verified" else options.items
                made = chain.from_iterable(_made(generation, name, drawn, recipe, level))
                samples += tqdm(islice(made, size), f"{name}, {recipe} {level}", size, leave=False, disable=None)
    save_samples(samples, options.output, options.experiment)
    if not options.models:
        return
    marks = marks_by_model(samples, options.models, options.output)
    tables: list[Table] = []
    for scope, members in scopes(sets).items():
        rows: dict[str, dict[str, Cell]] = {model: {} for model in marks}
        for model, row in rows.items():
            own = [(each, earned) for each, earned in marks[model] if each.data_set in members]
            for kind in _KINDS:
                outcomes = ((each.source, earned) for each, earned in own if (each.recipe, each.level) == kind)
                row[" ".join(kind).strip()] = percentage(outcomes)
        tables.append(Table(f"Accuracy, %: {scope}", rows, plotted=not tables))
    write_report(options, "Experiment 2: accuracy at each difficulty", tables, generation.models)


def _made(generation: Generation, name: str, drawn: list[Paragraph], recipe: str, level: Any) -> Iterator[list[Sample]]:
    for paragraph in drawn:
        if recipe == "verified":
            yield verified_samples(generation, name, paragraph, _VERIFIED_A_PARAGRAPH, level)
        else:
            yield pool_samples(generation, name, paragraph, generation.pairs(paragraph.text), recipe, level)
