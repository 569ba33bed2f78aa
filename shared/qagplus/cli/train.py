"""qagplus train"""

import argparse
import math
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from qagplus.errors import InvalidInputError, QagError

_MODELS = {
    "generator": ("qagplus_generator.training:train", "google/flan-t5-large"),
    "writer": ("qagplus_distractor.training.writer:train", "HuggingFaceTB/SmolLM3-3B"),
    "critic": ("qagplus_distractor.training.critic:train", "HuggingFaceTB/SmolLM3-3B"),
    "answerer": ("qagplus_scorer.training.answerer:train", "google-bert/bert-base-uncased"),
}
_ANSWERER_EPOCHS = 10


def add_to(commands: Any) -> None:
    parser = commands.add_parser("train", help="train the Info-HCVAE, the option writer, the critic or an answer model")
    parser.add_argument("model", choices=_MODELS)
    parser.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="any mix of SQuAD, MRQA, exam and multiple-choice files"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="a run resumes from its checkpoint here"
    )
    parser.add_argument(
        "--paragraphs", nargs="+", type=Path, default=[], metavar="DATA", help="where exam items' paragraphs are"
    )
    parser.add_argument("--backbone", metavar="NAME", help="a pretrained model's name or folder")
    parser.add_argument("--start-from", type=Path, metavar="ADAPTER", help="go on from an earlier stage")
    parser.add_argument(
        "--minutes", type=float, default=math.inf, help="stop after this much training, over all resumptions"
    )
    parser.add_argument("--epochs", type=int, help=f"default: 1, or {_ANSWERER_EPOCHS} for the answerer")
    parser.add_argument("--rate", type=float, default=1.0, help="multiplies the learning rates")
    parser.add_argument("--seed", type=int, default=0)
    answerer = parser.add_argument_group("for the answerer")
    answerer.add_argument("--limit", type=int, metavar="N", help="take at most N items from each file, to even a mix")
    answerer.add_argument(
        "--tokens", type=int, metavar="N", help="tokens read for each option (default: 512, or 128 with --minutes)"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.model != "critic" and not (find_spec("torch") and find_spec("transformers")):
        raise QagError('Training needs torch and transformers: in a clone, run pip install ".[train]"')
    for name in ("minutes", "epochs", "rate", "limit", "tokens"):
        if (value := getattr(options, name)) is not None and not value > 0:
            raise InvalidInputError(f"--{name} must be above zero")
    answerer = options.model == "answerer"
    if answerer and options.start_from:
        raise InvalidInputError("To go on from an answer model, give its folder as --backbone")
    if not answerer and (options.limit or options.tokens):
        raise InvalidInputError("--limit and --tokens are for the answerer alone")
    epochs = options.epochs or (_ANSWERER_EPOCHS if answerer else 1)
    trainer, backbone = _MODELS[options.model]
    given = {name: value for name, value in vars(options).items() if name not in ("run", "model")}
    settings = resolve_name("qagplus_training.settings:TrainingSettings")(
        **given | {"backbone": options.backbone or backbone, "epochs": epochs}
    )
    resolve_name(trainer)(settings)
