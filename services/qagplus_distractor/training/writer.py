"""Fine-tunes the option writer on exam items."""

import re

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from qagplus.errors import InvalidInputError
from qagplus.words import presence
from qagplus_distractor import prompt, tasks
from qagplus_serving.runtime.checkpoint import Checkpoint, Vocabulary
from qagplus_serving.runtime.export_causal import frozen_layers
from qagplus_training.adapters import adapt
from qagplus_training.datasets import Example, Paragraph, Part, training_paragraphs
from qagplus_training.loop import fit
from qagplus_training.settings import TrainingSettings

_RANK = 8
_UNSCORED = -100
_REWORDED_BELOW = 0.6
Pieces = list[tuple[str, bool]]
"""Texts, and whether the writer learns to write each."""


def train(settings: TrainingSettings) -> None:
    paragraphs = [found for found in training_paragraphs(settings) if found.parts or found.examples[0].options]
    if not paragraphs:
        raise InvalidInputError("The writer learns from exam items, and the data has none")
    checkpoint = Checkpoint(settings.backbone)
    vocabulary = Vocabulary(checkpoint.file("tokenizer.json"))
    torch.manual_seed(settings.seed)
    model = AutoModelForCausalLM.from_pretrained(checkpoint.folder, dtype=torch.bfloat16)
    first_adapted = frozen_layers(model.config.num_hidden_layers)
    adapt(model, lambda name: _RANK * any(int(layer) >= first_adapted for layer in re.findall(r"\d+", name)))

    def losses(paragraph: Paragraph) -> dict[str, Tensor]:
        tokens, labels, positions, branches = _pack(paragraph, vocabulary)
        causal = torch.ones(len(tokens), len(tokens), dtype=torch.bool).tril()
        visible = causal & ((branches[:, None] == branches) | (branches == 0))
        hidden = model.model(
            tokens[None], attention_mask=visible[None, None], position_ids=positions[None], use_cache=False
        ).last_hidden_state[0, :-1]
        scored = labels[1:] != _UNSCORED
        return {"loss": torch.nn.functional.cross_entropy(model.lm_head(hidden[scored]).float(), labels[1:][scored])}

    fit(model, paragraphs, losses, settings, lambda name: 1e-3 if name.endswith("lora_b") else 2e-4)


def _pack(paragraph: Paragraph, vocabulary: Vocabulary) -> Tensor:
    """Token, label, position and branch: every item follows the paragraph, and sees no other item."""
    shared = vocabulary.encode(prompt.paragraph_prompt(paragraph.text))
    rows = [(token, _UNSCORED, position, 0) for position, token in enumerate(shared)]
    items = [_question_pieces(example, paragraph.text) for example in paragraph.examples if example.options]
    for branch, pieces in enumerate([*items, *map(_part_pieces, paragraph.parts)], 1):
        tokens = [(token, scored) for text, scored in pieces for token in vocabulary.encode(text)]
        for position, (token, scored) in enumerate(tokens, len(shared)):
            rows.append((token, token if scored else _UNSCORED, position, branch))
    return torch.tensor(rows).T


def _question_pieces(example: Example, paragraph: str) -> Pieces:
    key, *wrong = example.options
    answer = example.answer.of(paragraph)
    reworded = presence(key, f"{answer} {example.question}") < _REWORDED_BELOW
    before, question, after = prompt.item_prompt(answer, example.question, reworded)
    pieces = [(before, False), (question, True), (after, False)]
    return [*pieces, (prompt.key_line(key), True), (prompt.wrong_line(wrong), True)]


def _part_pieces(part: Part) -> Pieces:
    if part.task not in tasks.LABELS:
        raise InvalidInputError(f"A task must be one of: {', '.join(tasks.LABELS)}")
    text_label, options_label = tasks.LABELS[part.task]
    pieces = [(tasks.sentence_cue(part.sentence) + text_label, False), (f" {part.text or tasks.NOTHING}\n", True)]
    if part.options:
        pieces += [(options_label, False), (prompt.wrong_line(list(part.options)), True)]
    return pieces
