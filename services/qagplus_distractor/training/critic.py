"""Fits the critic's probes to labelled output of the product."""

import asyncio
import hashlib
import sys
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save
from tqdm import tqdm

from qagplus.errors import InvalidInputError
from qagplus.files import replacing
from qagplus_distractor.critic import NO_DOUBT, Probe, Review
from qagplus_distractor.writer import Writer
from qagplus_serving.cpu import cpu_limit
from qagplus_serving.runtime.cache import exported
from qagplus_serving.runtime.export_causal import export_causal
from qagplus_serving.runtime.session import Hardware
from qagplus_training.datasets import read_json_lines
from qagplus_training.settings import TrainingSettings

_FOLDS = 6
_RIDGE = 3.0
_OPTIONAL = (Probe.TEMPTING_OPTION, Probe.HIDDEN_KEY)
"""Left out when no option is labelled weak, or no item guessable."""
Item = dict[str, Any]


def train(settings: TrainingSettings) -> None:
    try:
        items = [line for path in settings.data for line in read_json_lines(path)]
        targets = [_targets(item) for item in items]
        folds = [int(_digest(item["text"]), 16) % _FOLDS for item in items]
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidInputError(f"The data is not labelled items ({error!r})") from error
    features = asyncio.run(_features(items, settings))
    weights, biases = np.zeros((len(Probe), features[0].shape[1])), np.full(len(Probe), NO_DOUBT)
    for probe in Probe:
        examples = [
            (rows[1] - rows[2:].mean(0) if probe == Probe.HIDDEN_KEY else rows[row], target, fold)
            for rows, labels, fold in zip(features, targets, folds, strict=True)
            for row, target in labels[probe].items()
        ]
        if probe in _OPTIONAL and all(target for _, target, _ in examples):
            continue
        weights[probe], biases[probe], separation = fit_probe(*map(np.array, zip(*examples, strict=True)))
        print(f"{probe.name.lower()}: {len(examples)} labels, held-out AUC {separation:.2f}", file=sys.stderr)
    tensors = {"probe_weights": np.array(weights, np.float32), "probe_biases": np.array(biases, np.float32)}
    with replacing(settings.output / "critic.safetensors") as scratch:
        scratch.write_bytes(save(tensors, {"format_version": "1", "backbone": settings.backbone}))


def _targets(item: Item) -> dict[Probe, dict[int, bool]]:
    """By row of the item's features: the question, the key, then the wrong options."""
    wrong = dict(enumerate((label for _, label in zip(item["wrong"], item["wrong_labels"], strict=True)), 2))
    key = {1: item["key_label"]} if item["key"] else {}
    return {
        Probe.CLEAR_QUESTION: {0: item["question_label"] == "good"},
        Probe.SOUND_KEY: {row: label == "good" for row, label in key.items()},
        Probe.SENSIBLE_OPTION: {row: label != "silly" for row, label in wrong.items()},
        Probe.WRONG_OPTION: {row: label == "wrong" for row, label in key.items()}
        | {row: label != "right" for row, label in wrong.items()},
        Probe.TEMPTING_OPTION: {row: label == "good" for row, label in wrong.items() if label in ("good", "weak")},
        Probe.HIDDEN_KEY: {1: not item.get("guessable")} if wrong else {},
    }


def fit_probe(rows: np.ndarray, targets: np.ndarray, folds: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Ridge regression, made into log-odds by a fit to held-out predictions. Returns weights, bias and their AUC."""
    if len(set(targets)) < 2 or len(set(folds)) < 2:
        raise InvalidInputError("The critic needs good and bad examples of each kind, from several texts")
    centre, spread = rows.mean(0), (rows.std(0) + 1e-4) * rows.shape[1] ** 0.5
    scaled, centred = (rows - centre) / spread, targets - targets.mean()
    kernel = scaled @ scaled.T

    def direction(used: np.ndarray) -> np.ndarray:
        return np.linalg.solve(kernel[np.ix_(used, used)] + _RIDGE * np.eye(used.sum()), centred[used]) @ scaled[used]

    held_out = np.ones((len(rows), 2))
    for fold in set(folds):
        held_out[folds == fold, 0] = scaled[folds == fold] @ direction(folds != fold)
    line = np.zeros(2)
    for _ in range(20):  # Newton's method for a logistic fit.
        chance = 0.5 + np.tanh(held_out @ line / 2) / 2
        curvature = held_out.T * (chance * (1 - chance)) @ held_out + 1e-2 * np.eye(2)
        line += np.linalg.solve(curvature, held_out.T @ (targets - chance) - 1e-2 * line)
    weights = line[0] * direction(np.ones(len(rows), bool)) / spread
    separation = (held_out[targets, 0, None] > held_out[~targets, 0]).mean()
    return weights, line[1] - weights @ centre, separation


async def _features(items: list[Item], settings: TrainingSettings) -> list[np.ndarray]:
    """Each item's rows are kept in the output folder, so a run resumes, and new labels cost only their own time."""
    folder, writer = settings.output / "features", None
    folder.mkdir(parents=True, exist_ok=True)
    paths = [feature_path(folder, settings.backbone, item) for item in items]
    missing = [(item, path) for item, path in zip(items, paths, strict=True) if not path.exists()]
    for paragraph, grouped in groupby(tqdm(missing, "Reading", disable=None), lambda entry: entry[0]["paragraph"]):
        if writer is None:
            model = exported("critic", settings.backbone, None, "cpu", export_causal)
            writer = Writer(model.folder, Hardware("cpu", cpu_limit()))
        group, review = list(grouped), Review(await writer.read(paragraph), writer.vocabulary)
        questions = await review.questions({index: item["question"] for index, (item, _) in enumerate(group)})
        options = await review.options(
            {index: [item["key"], *item["wrong"]] for index, (item, _) in enumerate(group) if item["key"]}
        )
        for index, (_, path) in enumerate(group):
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.save(file, np.vstack([questions[index], *options.get(index, [])]))
    return [np.load(path) for path in paths]


def feature_path(folder: Path, backbone: str, item: Item) -> Path:
    return folder / f"{_digest([backbone, item['paragraph'], item['question'], item['key'], item['wrong']])}.npy"


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
