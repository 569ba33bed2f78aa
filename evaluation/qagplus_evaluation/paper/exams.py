"""Experiment 3: accuracy on real items against generated ones, paired by text."""

import argparse
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from qagplus.errors import InvalidInputError
from qagplus.v1.generator_pb2 import Pair
from qagplus_evaluation.paper.answering import Marks, marks_by_model
from qagplus_evaluation.paper.estimates import Outcomes, difference, percentage
from qagplus_evaluation.paper.generation import Generation, generating
from qagplus_evaluation.paper.report import Cell, Table, scopes, write_report
from qagplus_evaluation.paper.samples import Sample, pool_samples, save_samples, source_name, verified_samples
from qagplus_evaluation.paper.texts import Paragraph, as_prose, drawn, named, paragraphs
from qagplus_training.records import as_text, expecting, read_records

_RECIPES = ("paper", "verified")
_PASSES = 3
"""Over a text's paragraphs, before the paper recipe is left short of items."""


def run(options: argparse.Namespace) -> None:
    sets = {name: read_exam(path, name) for name, path in named(options.sets).items()}
    samples: list[Sample] = []
    with generating(options.output, options.seed) as generation:
        for name, exam in sets.items():
            askable = (text for text in drawn(exam, options.seed) if any(paragraphs([text], options.seed)))
            texts = list(islice(askable, max(options.texts, options.verified_texts)))
            if not texts and (options.texts or options.verified_texts):
                raise InvalidInputError(f"No text of {name} has a complete English sentence to ask about")
            for number, text in enumerate(tqdm(texts, name, unit="text", leave=False, disable=None)):
                count = len(exam[text]) or options.items
                samples += exam[text]
                if number < options.texts:
                    samples += islice(_paper_samples(generation, name, text, options.seed), count)
                if number < options.verified_texts:
                    samples += verified_samples(generation, name, Paragraph(text, text), count, "medium")
    save_samples(samples, options.output, options.experiment)
    if not options.models:
        return
    marks = marks_by_model(samples, options.models, options.output)
    tables: list[Table] = []
    paired = [name for name, exam in sets.items() if any(exam.values())]
    for scope, members in scopes(paired).items() if paired else ():
        together = not tables
        tables += [_accuracy(marks, scope, members, ("real", *_RECIPES), together)]
        tables += [_differences(marks, scope, members, together)]
    tables += [_accuracy(marks, name, [name], _RECIPES, True) for name in sets if name not in paired]
    write_report(options, "Experiment 3: real and generated items on the same texts", tables, generation.models)


def read_exam(path: Path, name: str) -> dict[str, list[Sample]]:
    """Each text with its real items, of which it may have none."""
    exam: dict[str, list[Sample]] = {}
    for place, line in read_records(path):
        with expecting(place, "a passage or a multiple-choice item"):
            text = as_prose(as_text(line["passage"]))
            items = exam.setdefault(text, [])
            if line.keys() & {"question", "options", "answer"}:
                question, options, key = as_text(line["question"]), line["options"], line["answer"]
                if not isinstance(options, list) or type(key) is not int or key not in range(len(options)):
                    raise InvalidInputError(f"{place} needs a list of options, and as its answer an index from 0")
                items.append(Sample(name, "real", "", source_name(text), text, question, [*map(as_text, options)], key))
    return exam


def _paper_samples(generation: Generation, name: str, text: str, seed: int) -> Iterator[Sample]:
    """To be answered from the whole text, as the real ones are. No question comes twice."""
    earlier: dict[Paragraph, list[Pair]] = {paragraph: [] for paragraph in paragraphs([text], seed)}
    asked = set()
    for paragraph in list(earlier) * _PASSES:
        pairs = generation.pairs(paragraph.text, earlier[paragraph])
        earlier[paragraph] += pairs
        for sample in pool_samples(generation, name, paragraph, pairs, "paper", "medium"):
            if sample.question not in asked:
                asked.add(sample.question)
                yield replace(sample, passage=text)


def _accuracy(
    marks: dict[str, Marks], scope: str, members: Collection[str], kinds: Collection[str], plotted: bool
) -> Table:
    rows: dict[str, dict[str, Cell]] = {
        model: {kind: percentage(_outcomes(own, members, kind)) for kind in kinds} for model, own in marks.items()
    }
    return Table(f"Accuracy, %: {scope}", rows, plotted)


def _differences(marks: dict[str, Marks], scope: str, members: Collection[str], plotted: bool) -> Table:
    rows: dict[str, dict[str, Cell]] = {
        model: {kind: difference(_outcomes(own, members, kind), _outcomes(own, members, "real")) for kind in _RECIPES}
        for model, own in marks.items()
    }
    return Table(f"Generated less real accuracy, in points, paired by text: {scope}", rows, plotted)


def _outcomes(marks: Marks, members: Collection[str], recipe: str) -> Outcomes:
    return [(each.source, earned) for each, earned in marks if each.data_set in members and each.recipe == recipe]
