"""A small extractive QA model, trained for QAE and R-QAE."""

import random
from typing import Any, NamedTuple

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from qagplus.errors import InvalidInputError
from qagplus.sentences import Span
from qagplus_scorer.conversion import converted, needs_conversion
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_training.loop import fit
from qagplus_training.settings import TrainingSettings

_LEARNING_RATE = 5e-5
_BATCH = 8
_SORTED_TOGETHER = 16 * _BATCH
_TOKENS = 256
_ANSWER_TOKENS = 30


class Asked(NamedTuple):
    passage: str
    question: str
    answers: tuple[Span, ...]
    """Any is right. The first is trained on."""
    source: str


class Stretch(NamedTuple):
    """The question and as much of the passage as fits."""

    tokens: list[int]
    first: int
    """Where the passage's tokens start."""
    offsets: list[tuple[int, int]]
    """Theirs, in the passage."""

    def place_of(self, answer: Span) -> tuple[int, int] | None:
        inside = [at for at, offset in enumerate(self.offsets, self.first) if answer.overlaps(Span(*offset))]
        whole = inside and self.offsets[0][0] <= answer.start and answer.end <= self.offsets[-1][1]
        return (inside[0], inside[-1]) if whole else None


class Extractor:
    def __init__(self, backbone: str, seed: int) -> None:
        checkpoint = Checkpoint(backbone)
        if needs_conversion(checkpoint):
            checkpoint = Checkpoint(str(converted(backbone)))
        self._tokenizer = Tokenizer.from_file(str(checkpoint.file("tokenizer.json")))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        # RoBERTa does not use its first two positions.
        self._most = min(_TOKENS, checkpoint.config.get("max_position_embeddings", 512) - 2)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(seed)
        self._model: Any = transformers.AutoModelForQuestionAnswering.from_pretrained(
            checkpoint.folder, dtype=torch.float32
        )
        self._model.get_input_embeddings().requires_grad_(False)

    def train(self, pairs: list[Asked], settings: TrainingSettings) -> None:
        """On the first stretch that holds each answer. A finished run only loads its checkpoint."""
        examples = [found for pair in pairs for found in self._answered_stretches(pair)[:1]]
        if not examples:
            raise InvalidInputError("No training pair has an answer that fits the model")
        shuffler, steps = random.Random(settings.seed), []
        for epoch in range(settings.epochs):
            order = shuffler.sample(range(len(examples)), len(examples))
            # Like lengths share a batch, so that little is padded.
            ranked = sorted(
                enumerate(order), key=lambda at: (at[0] // _SORTED_TOGETHER, len(examples[at[1]][0].tokens))
            )
            batches = [[index for _, index in ranked[at : at + _BATCH]] for at in range(0, len(ranked), _BATCH)]
            steps += [(epoch, batch) for batch in shuffler.sample(batches, len(batches))]

        def losses(step: tuple[int, list[int]]) -> dict[str, Tensor]:
            epoch, batch = step
            self._model.train(epoch > 0)  # As for the answer models: dropout is slow, and idle on unseen data.
            logits = self._logits([examples[index][0] for index in batch])
            return {"loss": cross_entropy(logits, torch.tensor([examples[index][1] for index in batch]))}

        fit(self._model, steps, losses, settings, lambda name: _LEARNING_RATE, save=lambda: None, identity=pairs)

    def answer(self, passage: str, question: str) -> str:
        """The likeliest span of any stretch."""
        self._model.eval()
        spans = []
        for stretch in self.stretches(passage, question):
            with torch.inference_mode():
                starts, ends = self._logits([stretch])[0, stretch.first :][: len(stretch.offsets)].T
            allowed = torch.ones(len(starts), len(ends), dtype=torch.bool).triu().tril(_ANSWER_TOKENS - 1)
            scores = (starts[:, None] + ends).masked_fill(~allowed, -torch.inf)
            first, last = divmod(int(scores.argmax()), len(ends))
            spans.append((float(scores.max()), Span(stretch.offsets[first][0], stretch.offsets[last][1])))
        return max(spans)[1].of(passage) if spans else ""

    def stretches(self, passage: str, question: str) -> list[Stretch]:
        """They overlap by a third. The question gets at most a quarter of the tokens."""
        both = self._tokenizer.encode(question, passage)
        own = [at for at, owner in enumerate(both.sequence_ids) if owner == 1]
        if not own:
            return []
        ids, offsets, start, end = both.ids, both.offsets, own[0], own[-1] + 1
        head, tail = ids[: min(start - 1, self._most // 4)] + ids[start - 1 : start], ids[end:]
        room = self._most - len(head) - len(tail)
        parts = (
            slice(at, min(at + room, end)) for at in range(start, max(end - room // 3, start + 1), room - room // 3)
        )
        return [Stretch(head + ids[part] + tail, len(head), offsets[part]) for part in parts]

    def _answered_stretches(self, pair: Asked) -> list[tuple[Stretch, tuple[int, int]]]:
        stretches = self.stretches(pair.passage, pair.question)
        return [(stretch, place) for stretch in stretches if (place := stretch.place_of(pair.answers[0]))]

    def _logits(self, stretches: list[Stretch]) -> Tensor:
        """By stretch and token, the scores for an answer's start and end. Only the passage's tokens have any."""
        sequences = [torch.tensor(stretch.tokens) for stretch in stretches]
        tokens = pad_sequence(sequences, batch_first=True, padding_value=self._model.config.pad_token_id or 0)
        positions = torch.arange(tokens.shape[1])
        bounds = torch.tensor([[each.first, each.first + len(each.offsets), len(each.tokens)] for each in stretches])
        first, end, length = bounds.T[..., None]
        inputs = {"input_ids": tokens, "attention_mask": (positions < length).long()}
        if getattr(self._model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = (positions >= first).long()
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            output = self._model(**inputs)
        logits = torch.stack([output.start_logits, output.end_logits], -1).float()
        return logits.masked_fill(((positions < first) | (positions >= end))[..., None], -torch.inf)
