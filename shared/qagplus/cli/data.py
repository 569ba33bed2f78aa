"""qagplus data"""

import argparse
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from qagplus.errors import InvalidInputError


def add_to(commands: Any) -> None:
    parser = commands.add_parser("data", help="split a SQuAD or MRQA set, and write it as SQuAD JSON and contexts")
    parser.add_argument(
        "data", nargs="*", type=Path, metavar="DATA", help="split 60/20/20 or, with --dev, the training set as it is"
    )
    parser.add_argument(
        "--dev", nargs="+", type=Path, default=[], metavar="DATA", help="halved into the validation and test sets"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if not (options.data or options.dev):
        raise InvalidInputError("Name a SQuAD or MRQA file to split")
    resolve_name("qagplus_training.splits:write_splits")(options.data, options.dev, options.output, options.seed)
