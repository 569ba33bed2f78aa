"""The Info-HCVAE as one torch module, with its training losses."""

import re
from dataclasses import dataclass
from functools import lru_cache

import torch
from anyascii import anyascii
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import T5ForConditionalGeneration

from qagplus.sentences import Span
from qagplus_generator import prompt
from qagplus_generator.shape import QUESTION_LATENT, STEER_GAIN, reader_layers
from qagplus_generator.training.latents import Latents, categorical_kl, gaussian_kl, sample_gaussian
from qagplus_serving.runtime.checkpoint import Checkpoint, Vocabulary
from qagplus_serving.runtime.t5 import END, START
from qagplus_training.adapters import adapt
from qagplus_training.datasets import Paragraph

_RANK = 8
# Nats that each latent may carry free of charge. Without them the question latent collapses.
_FREE_QUESTION_NATS = 1.5
_FREE_ANSWER_NATS = 2.0
_UNSCORED = -100


@dataclass
class LatentPass:
    zq: Tensor
    question_kl: Tensor
    answer_kl: Tensor
    answer_loss: Tensor


class InfoHcvae(nn.Module):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.vocabulary = Vocabulary(checkpoint.file("tokenizer.json"))
        self.backbone = T5ForConditionalGeneration.from_pretrained(checkpoint.folder, dtype=torch.float32).eval()
        depth, width = self.backbone.config.num_layers, self.backbone.config.d_model
        adapt(self.backbone, lambda name: _RANK * _is_adapted(name, depth))
        self.backbone.to(torch.bfloat16)
        for parameter in self.backbone.parameters():
            if parameter.requires_grad:
                parameter.data = parameter.data.float()
        self.latents = Latents(width)
        self.steer = nn.Linear(QUESTION_LATENT, width)
        self.steer.weight.data *= 0.3
        self.infomax_question = nn.Linear(width, 64)
        self.infomax_answer = nn.Linear(width, 64)
        # The lower encoder is frozen, so what it makes of a paragraph never changes.
        self.encode = lru_cache(4096)(self._encode)

    @torch.no_grad()
    def _encode(self, text: str) -> tuple[Tensor, list[Span], Tensor]:
        tokens, offsets = self.vocabulary.encode_with_offsets(text)
        encoder = self.backbone.encoder
        blocks, final_norm = encoder.block, encoder.final_layer_norm
        encoder.block, encoder.final_layer_norm = blocks[: reader_layers(len(blocks))], nn.Identity()
        hidden = encoder(torch.tensor([tokens])).last_hidden_state[0]
        encoder.block, encoder.final_layer_norm = blocks, final_norm
        return _normalized(hidden).half(), offsets, torch.from_numpy(prompt.allowed_answers(text, offsets))

    def latent_pass(self, paragraph: Paragraph) -> LatentPass:
        """Samples both posteriors for a paragraph's examples, and decodes their answers."""
        encoded, offsets, allowed = self.encode(paragraph.text)
        inside = [[i for i, token in enumerate(offsets) if token.overlaps(e.answer)] for e in paragraph.examples]
        answers = torch.tensor([(tokens[0], tokens[-1]) for tokens in inside])
        states = self.latents.read(encoded.float())
        questions = torch.stack([self._question_vector(example.question) for example in paragraph.examples])
        posterior, prior = self.latents.posterior_of_question(states, questions), self.latents.prior_of_question(states)
        zq = sample_gaussian(posterior)
        answer_posterior = self.latents.posterior_of_answer(states, zq, answers)
        answer_prior = self.latents.prior_of_answer(states, zq)
        allowed = allowed.index_put((answers[:, 0], answers[:, 1]), torch.tensor(True))
        target = answers[:, 0] * len(states) + answers[:, 1]
        # Decoding from the prior's sample too keeps the decoder sound on the samples that it will be served with.
        answer_losses = [
            functional.cross_entropy(scores.masked_fill(~allowed, -1e9).flatten(1), target, reduction="none")
            for logits in (answer_posterior, answer_prior)
            for scores in [self.latents.answer_scores(states, functional.gumbel_softmax(logits, hard=True))]
        ]
        answer_loss = 0.7 * answer_losses[0] + 0.3 * answer_losses[1]
        return LatentPass(
            zq, gaussian_kl(posterior, prior), categorical_kl(answer_posterior, answer_prior), answer_loss
        )

    def _question_vector(self, question: str) -> Tensor:
        """The opening words, which say what kind of question it is, beside the mean of all."""
        embedded = self.backbone.shared(torch.tensor(self.vocabulary.encode(question))).float()
        return _normalized(torch.stack([embedded[:2].mean(0), embedded.mean(0)])).flatten()

    def losses(self, fresh: list[Paragraph], replayed: list[Paragraph]) -> dict[str, Tensor]:
        """`replayed` paragraphs train only the small networks, which need more steps and cost little."""
        passes = [self.latent_pass(paragraph) for paragraph in fresh + replayed]
        question_loss, infomax = self._question_losses(fresh, torch.cat([each.zq for each in passes[: len(fresh)]]))
        answer_loss = torch.cat([each.answer_loss for each in passes]).mean()
        question_kl = torch.cat([each.question_kl for each in passes]).mean()
        answer_kl = torch.cat([each.answer_kl for each in passes]).mean()
        kl = question_kl.clamp_min(_FREE_QUESTION_NATS) + answer_kl.clamp_min(_FREE_ANSWER_NATS)
        return {
            "loss": (question_loss + answer_loss + kl + infomax) / 10,
            "question": question_loss,
            "answer": answer_loss,
            "question_kl": question_kl,
            "answer_kl": answer_kl,
            "infomax": infomax,
        }

    def _question_losses(self, paragraphs: list[Paragraph], zq: Tensor) -> tuple[Tensor, Tensor]:
        """Nats a question, and the InfoMax term."""
        pairs = [(paragraph.text, example) for paragraph in paragraphs for example in paragraph.examples]
        sources = [self._tokens(prompt.question_prompt(text, example.answer)) for text, example in pairs]
        targets = [self._tokens(anyascii(example.question)) for _, example in pairs]
        # One at a time: each fills the matrix kernels already, and padding would add half as much again.
        encoded = [self.backbone.encoder(source[None]).last_hidden_state[0] for source in sources]
        labels = pad_sequence(targets, batch_first=True, padding_value=_UNSCORED)
        previous = functional.pad(labels[:, :-1].clamp_min(0), (1, 0), value=START)
        embedded = self.backbone.shared(previous)
        hidden = self.backbone.decoder(
            inputs_embeds=embedded + (self.steer(zq) * STEER_GAIN)[:, None].to(embedded.dtype),
            encoder_hidden_states=pad_sequence(encoded, batch_first=True),
            encoder_attention_mask=pad_sequence([torch.ones(len(source)) for source in sources], batch_first=True),
            use_cache=False,
        ).last_hidden_state
        scored = labels != _UNSCORED
        nats = functional.cross_entropy(self.backbone.lm_head(hidden[scored]).float(), labels[scored], reduction="sum")
        questions = torch.stack([states[kept].mean(0) for states, kept in zip(hidden, scored, strict=True)])
        # The prompt ends with the answer.
        lengths = [len(self._tokens(anyascii(example.answer.of(text)))) for text, example in pairs]
        answers = torch.stack([states[-length:].mean(0) for states, length in zip(encoded, lengths, strict=True)])
        return nats / len(pairs), self._infomax(questions, answers)

    def _infomax(self, questions: Tensor, answers: Tensor) -> Tensor:
        """A Jensen-Shannon bound: a bilinear critic tells true pairs from pairs shifted by one place."""
        left, right = self.infomax_question(_normalized(questions)), self.infomax_answer(_normalized(answers))
        scores = left @ right.T / 8
        shifted = torch.cat([scores.roll(1, 0).diagonal(), scores.roll(1, 1).diagonal()])
        return (functional.softplus(-scores.diagonal()).mean() + functional.softplus(shifted).mean()) / 2

    def _tokens(self, text: str) -> Tensor:
        return torch.tensor([*self.vocabulary.encode(text), END])


def _normalized(rows: Tensor) -> Tensor:
    return functional.rms_norm(rows.float(), rows.shape[-1:], eps=1e-6)


def _is_adapted(name: str, depth: int) -> bool:
    """The encoder's top quarter, and the decoder but for what it computes from the encoder's states."""
    if match := re.match(r"encoder\.block\.(\d+)", name):
        return int(match[1]) >= depth - max(depth // 4, 1)
    return name.startswith("decoder") and not name.endswith(("EncDecAttention.k", "EncDecAttention.v"))
