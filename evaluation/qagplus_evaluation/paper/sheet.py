"""Writes one blind audit sheet from the items that the experiments made."""

import argparse
import random
from collections import defaultdict
from itertools import islice

from qagplus.errors import InvalidInputError
from qagplus_evaluation.audit import write_sheet
from qagplus_evaluation.items import KeyedItem
from qagplus_evaluation.paper.samples import Sample, saved_samples
from qagplus_evaluation.paper.texts import in_turn


def run(options: argparse.Namespace) -> None:
    if (options.output / "key.json").exists():
        raise InvalidInputError(f"{options.output} holds a sheet that may have been handed out: choose another folder")
    samples = [each for each in saved_samples(options.folder) if each.data_set in (options.sets or [each.data_set])]
    shuffler = random.Random(options.seed)
    shuffler.shuffle(samples)
    chosen: list[Sample] = []
    shown: set[tuple[str, str]] = set()

    def is_new(sample: Sample) -> bool:
        """A question with two sets of wrong options would give its key away."""
        new = (sample.source, sample.question) not in shown
        shown.add((sample.source, sample.question))
        return new

    # The scarcest recipe chooses first.
    for recipe in sorted(dict.fromkeys(options.recipes), key=[each.recipe for each in samples].count):
        groups = defaultdict(list)
        for sample in (each for each in samples if each.recipe == recipe):
            groups[sample.data_set, sample.level].append(sample)
        own = list(islice(filter(is_new, in_turn(groups.values())), options.items))
        if not own:
            raise InvalidInputError(f"{options.folder} has no such {recipe} items: `difficulty` and `exams` make them")
        print(f"{recipe}: {len(own)} items")
        chosen += own
    # Within a passage, the sheet keeps this order.
    shuffler.shuffle(chosen)
    options.output.mkdir(parents=True, exist_ok=True)
    items = [KeyedItem(each.passage, each.question, each.options, each.answer, each.recipe) for each in chosen]
    write_sheet(items, options.output, options.seed)
