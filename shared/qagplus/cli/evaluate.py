"""qagplus evaluate"""

import argparse
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from qagplus.cli.connection import add_connection_options
from qagplus.cli.generate import add_mix_options


def add_to(commands: Any) -> None:
    measures = commands.add_parser("evaluate", help="measure the items and the models").add_subparsers(
        required=True, metavar="MEASURE"
    )

    def measure(name: str, meaning: str) -> argparse.ArgumentParser:
        parser = measures.add_parser(name, help=meaning, description=meaning)
        parser.add_argument("--seed", type=int, default=0)
        parser.set_defaults(run=lambda options: resolve_name(f"qagplus_evaluation.{name}:run")(options))
        return parser

    parser = measure("quality", "write quizzes, print the automatic figures, and write a blind audit sheet")
    parser.add_argument("passages", nargs="+", type=Path, metavar="FILE", help="a passage each")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="a run resumes from the quizzes here"
    )
    parser.add_argument("-n", "--count", type=int, default=10, metavar="N", help="items a passage (default: 10)")
    parser.add_argument(
        "--difficulty", nargs="+", choices=["easy", "medium", "hard"], default=["medium"], help="taken in turn"
    )
    parser.add_argument(
        "--controls", type=Path, metavar="ITEMS.jsonl", help="experts' items to mix into the sheet unmarked"
    )
    parser.add_argument("--reader", metavar="NAME", help="another answer model, to measure difficulty with")
    add_mix_options(parser)
    add_connection_options(parser)

    parser = measure("audit", "tally a reader's answers to an audit sheet")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the output of `evaluate quality`")
    parser.add_argument("answers", nargs="+", type=Path, metavar="ANSWERS.jsonl")

    parser = measure("scorer", "the answer model's accuracy, with and without the passage")
    parser.add_argument(
        "items", type=Path, metavar="ITEMS.jsonl", help='lines of {"passage", "question", "options", "answer"}'
    )
    parser.add_argument("--limit", type=int, metavar="N", help="take a seeded sample of this size")
    parser.add_argument("--model", metavar="NAME", help="an answer model's name or folder")
    add_connection_options(parser)

    parser = measure("generator", "the Info-HCVAE's question BLEU, span variety and use of its question latent")
    parser.add_argument("data", type=Path, metavar="SQUAD.json")
    parser.add_argument("--limit", type=int, default=300, metavar="N", help="questions to sample (default: 300)")
    parser.add_argument("--adapter", metavar="ADAPTER", help="default: the shipped one")
