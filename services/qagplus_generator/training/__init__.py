"""Trains the Info-HCVAE."""

import random

import torch

from qagplus_generator.training.model import InfoHcvae
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_training.datasets import Paragraph, training_paragraphs
from qagplus_training.loop import fit
from qagplus_training.settings import TrainingSettings

_BATCH_QUESTIONS = 8
_REPLAYED_PARAGRAPHS = 6
_LONGEST_PARAGRAPH = 1500


def train(settings: TrainingSettings) -> None:
    paragraphs = [
        found for found in training_paragraphs(settings) if found.examples and len(found.text) <= _LONGEST_PARAGRAPH
    ]
    batches: list[list[Paragraph]] = [[]]
    for paragraph in paragraphs:
        if sum(len(each.examples) for each in batches[-1]) >= _BATCH_QUESTIONS:
            batches.append([])
        batches[-1].append(paragraph)
    chooser = random.Random(settings.seed)
    steps = [
        (batch, [chooser.choice(batches[chooser.randint(0, step)]) for _ in range(min(step, _REPLAYED_PARAGRAPHS))])
        for step, batch in enumerate(batches)
    ]
    torch.manual_seed(settings.seed)
    model = InfoHcvae(Checkpoint(settings.backbone))
    fit(model, steps, lambda step: model.losses(*step), settings, _learning_rate)


def _learning_rate(name: str) -> float:
    # T5's weights and activations are large, so its adapters need large steps.
    return {"lora_a": 5e-4, "lora_b": 4e-3}.get(name.rpartition(".")[2], 1e-3)
