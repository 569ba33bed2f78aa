"""qagplus export"""

import argparse
from typing import Any

from qagplus import formats, limits
from qagplus.cli.output import add_output_options, chosen_format, read_bytes, write_quiz


def add_to(commands: Any) -> None:
    parser = commands.add_parser("export", help="write a saved quiz in another format")
    parser.add_argument("quiz", metavar="QUIZ.json", help="from `generate --format json`; - reads standard input")
    add_output_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    name = chosen_format(options, options.quiz, options.output)
    write_quiz(formats.load_quiz(read_bytes(options.quiz, limits.MESSAGE_BYTES)), name, options, options.output)
