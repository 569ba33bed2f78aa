"""qagplus evaluate scorer"""

import argparse

from qagplus.cli.connection import connected
from qagplus_evaluation.figures import print_figures, share
from qagplus_evaluation.items import answered, read_items


def run(options: argparse.Namespace) -> None:
    items = read_items(options.items, options.limit, options.seed)
    with connected(options, scorer_only=True) as client:
        reading, guessing = answered(client, items), answered(client, items, with_passage=False)
    print_figures({"Picks the key": share(reading), "Picks the key without the passage": share(guessing)})
