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
}


def add_to(commands: Any) -> None:
    parser = commands.add_parser("train", help="train the Info-HCVAE, the option writer or the critic")
    parser.add_argument("model", choices=_MODELS)
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="SQuAD JSON or exam items; may be gzipped")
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
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--rate", type=float, default=1.0, help="multiplies the learning rates")
    parser.add_argument("--seed", type=int, default=0)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.model != "critic" and not (find_spec("torch") and find_spec("transformers")):
        raise QagError('Training needs torch and transformers: in a clone, run pip install ".[train]"')
    if min(options.minutes, options.epochs, options.rate) <= 0:
        raise InvalidInputError("--minutes, --epochs and --rate must be above zero")
    trainer, backbone = _MODELS[options.model]
    given = {name: value for name, value in vars(options).items() if name not in ("run", "model")}
    settings = resolve_name("qagplus_training.settings:TrainingSettings")(
        **given | {"backbone": options.backbone or backbone}
    )
    resolve_name(trainer)(settings)
