"""Trains an answer model with cross-entropy over an item's options."""

import math
import random
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from qagplus.errors import InvalidInputError
from qagplus.files import replacing
from qagplus_scorer.architectures import layout_of
from qagplus_scorer.conversion import converted, needs_conversion
from qagplus_scorer.framing import TOKENS_KEY, Framed, Framer, most_tokens
from qagplus_scorer.training.items import Item, training_items
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_training.loop import CHECKPOINT, fit
from qagplus_training.settings import TrainingSettings

_LEARNING_RATE = 5e-5
_BATCH_ITEMS = 4
_BUDGET_TOKENS = 128
_SORTED_TOGETHER = 16 * _BATCH_ITEMS


def train(settings: TrainingSettings) -> None:
    if (settings.output / "config.json").exists() and not (settings.output / CHECKPOINT).exists():
        raise InvalidInputError(f"{settings.output} already holds a model: choose another output folder")
    items = training_items(settings)
    checkpoint = Checkpoint(settings.backbone)
    layout_of(checkpoint.config)
    if needs_conversion(checkpoint):
        checkpoint = Checkpoint(str(converted(settings.backbone)))
    tokens = _tokens(settings, most_tokens(checkpoint.config))
    framer = Framer(checkpoint.file("tokenizer.json"), checkpoint.config | {TOKENS_KEY: tokens})
    torch.manual_seed(settings.seed)
    model = _load(checkpoint, tokens)
    shuffler = random.Random(settings.seed)
    steps = [(epoch, batch) for epoch in range(settings.epochs) for batch in _batches(items, shuffler)]

    def losses(step: tuple[int, list[int]]) -> dict[str, Tensor]:
        epoch, batch = step
        framed = []
        for passage, question, options in (items[index] for index in batch):
            with suppress(InvalidInputError):
                framed.append(framer.frame(passage, question, list(options)))
        if len(framed) < len(batch):
            print("Leaving out an item whose question and option are too long for the model", file=sys.stderr)
        if not framed:
            return {"loss": torch.zeros((), requires_grad=True)}
        # Dropout is slow on a CPU, and nothing can be learnt by heart before it has been seen once.
        model.train(epoch > 0)
        scores = option_scores(model, framed)
        return {
            "loss": -torch.stack([each.log_softmax(0)[0] for each in scores]).mean(),
            "accuracy": torch.stack([each[0] > each[1:].max() for each in scores]).float().mean(),
        }

    fit(
        model,
        steps,
        losses,
        settings,
        lambda name: _LEARNING_RATE,
        save=lambda: _save(model, checkpoint, settings.output),
        adam={"betas": (0.9, 0.999), "weight_decay": 0},
        identity=(tokens, items),
    )


def option_scores(model: Any, items: list[Framed]) -> tuple[Tensor, ...]:
    """For each item, the score of each option."""
    sequences = [torch.tensor(tokens) for item in items for tokens in item.sequences]
    tokens = pad_sequence(sequences, batch_first=True, padding_value=model.config.pad_token_id)
    positions = torch.arange(tokens.shape[1])
    present = positions < torch.tensor([[len(each)] for each in sequences])
    second = positions >= torch.tensor([[item.second_segment] for item in items for _ in item.sequences])
    segments = second.long() * (model.config.type_vocab_size > 1)
    # Without the processor's support, bf16 is many times slower than float32.
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
        output = model(input_ids=tokens[None], attention_mask=present[None].long(), token_type_ids=segments[None])
    return output.logits[0].float().split([len(item.sequences) for item in items])


def _tokens(settings: TrainingSettings, most: int) -> int:
    if settings.tokens and settings.tokens > most:
        raise InvalidInputError(f"--tokens must be at most {most} for this model")
    return settings.tokens or (most if math.isinf(settings.minutes) else min(most, _BUDGET_TOKENS))


def _load(checkpoint: Checkpoint, tokens: int) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.AutoConfig.from_pretrained(checkpoint.folder)
    config.update({TOKENS_KEY: tokens})
    if config.hidden_act == "gelu_new":
        config.hidden_act = "gelu_pytorch_tanh"  # The same function, in one operation rather than eight.
    model = transformers.AutoModelForMultipleChoice.from_pretrained(
        checkpoint.folder, config=config, dtype=torch.float32, ignore_mismatched_sizes=True
    )
    model.config.architectures = [type(model).__name__]
    # Up to half of the weights, of which a step would touch almost none.
    model.get_input_embeddings().requires_grad_(False)
    return model


def _batches(items: list[Item], shuffler: random.Random) -> list[list[int]]:
    """One epoch. Passages of like length share a batch, so that little is padded."""
    order = shuffler.sample(range(len(items)), len(items))
    batches = []
    for start in range(0, len(order), _SORTED_TOGETHER):
        alike = sorted(order[start : start + _SORTED_TOGETHER], key=lambda index: len(items[index].passage))
        batches += [alike[at : at + _BATCH_ITEMS] for at in range(0, len(alike), _BATCH_ITEMS)]
    shuffler.shuffle(batches)
    return batches


def _save(model: Any, checkpoint: Checkpoint, folder: Path) -> None:
    """An ordinary transformers folder."""
    with replacing(folder / "tokenizer.json") as scratch:
        shutil.copyfile(checkpoint.file("tokenizer.json"), scratch)
    with replacing(folder / "config.json") as scratch:
        model.config.to_json_file(scratch)
    with replacing(folder / "model.safetensors") as scratch:
        scratch.write_bytes(save(model.state_dict(), {"format": "pt"}))
