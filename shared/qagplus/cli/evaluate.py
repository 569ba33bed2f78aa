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

    _add_paper(measures.add_parser("paper", help="the QAG+ paper's experiments, and an audit sheet of their items"))


def _add_paper(paper: argparse.ArgumentParser) -> None:
    experiments = paper.add_subparsers(required=True, dest="experiment", metavar="EXPERIMENT")
    splits, shared = "a folder from `qagplus data`", "the experiments share this folder, and resume from it"

    def command(name: str, meaning: str, output: str, **sizes: tuple[int, str]) -> argparse.ArgumentParser:
        parser = experiments.add_parser(name, help=meaning, description=meaning)
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help=output)
        for size, (default, of) in sizes.items():
            flag = f"--{size.replace('_', '-')}"
            parser.add_argument(flag, type=count, default=default, metavar="N", help=f"{of} (default: {default})")
        parser.add_argument("--seed", type=int, default=0)
        parser.set_defaults(run=lambda options: resolve_name(f"qagplus_evaluation.paper.{name}:run")(options))
        return parser

    def count(text: str) -> int:
        if not 0 <= int(text) <= 10**9:
            raise ValueError
        return int(text)

    bleu = command(
        "bleu",
        "experiment 1: A-BLEU and mean BLEU at each difficulty",
        shared,
        paragraphs=(50, "of each set, with four pairs each"),
        verified_paragraphs=(5, "the same, for the verified recipe"),
    )
    difficulty = command(
        "difficulty",
        "experiment 2: the answer models' accuracy at each difficulty",
        shared,
        items=(30, "for each set and difficulty, and for the baseline"),
        verified_items=(10, "the same, for the verified recipe"),
        paragraphs=(50, "the most of each set to try for them"),
    )
    exams = command(
        "exams",
        "experiment 3: accuracy on real and on generated items for the same texts",
        shared,
        texts=(15, "of each set"),
        verified_texts=(8, "the same, for the verified recipe"),
        items=(13, "for a text that has no real ones"),
    )
    qae = command(
        "qae",
        "experiment 4: QAE and R-QAE of the Info-HCVAE's pairs",
        shared,
        pairs=(2000, "to train each model on"),
        test_pairs=(500, "to test it on, of each kind"),
        epochs=(2, "of training"),
    )
    for parser in (bleu, difficulty, qae):
        parser.add_argument("sets", nargs="+", type=Path, metavar="SET", help=splits)
    exams.add_argument(
        "sets", nargs="+", type=Path, metavar="ITEMS.jsonl", help='real items, or lines of {"passage"} alone'
    )
    for parser in (difficulty, exams):
        parser.add_argument(
            "--models", nargs="+", default=[], metavar="NAME", help="answer models; without them, only items are made"
        )
    encoder = "distilbert/distilbert-base-uncased"
    qae.add_argument("--backbone", default=encoder, metavar="NAME", help=f"the encoder to train (default: {encoder})")

    sheet = command(
        "sheet", "a blind audit sheet of the experiments' items", "for the sheet", items=(100, "of each recipe")
    )
    sheet.add_argument("folder", type=Path, metavar="RESULTS", help="the experiments' folder")
    sheet.add_argument(
        "--recipes",
        nargs="+",
        choices=["paper", "verified", "baseline", "real"],
        default=["paper", "verified"],
        help="to mix, unmarked (default: paper verified)",
    )
    sheet.add_argument("--sets", nargs="+", metavar="NAME", help="take items of these data sets alone")
