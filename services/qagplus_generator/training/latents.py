"""The Info-HCVAE's priors, posteriors and answer decoder, over the encoder's view of a paragraph."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qagplus_generator.prompt import MAX_ANSWER_TOKENS
from qagplus_generator.shape import ANSWER_CLASSES, ANSWER_VARIABLES, QUESTION_LATENT

WIDTH = 192
_ANSWER_LATENT = ANSWER_VARIABLES * ANSWER_CLASSES


class Latents(nn.Module):
    """Methods take one paragraph's `states` (tokens, WIDTH) and any number of latents."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.25)
        self.project = nn.Linear(encoder_width, WIDTH)
        self.neighbours = nn.Conv1d(WIDTH, WIDTH, 5, padding=2)
        self.question_prior = nn.Linear(WIDTH, 2 * QUESTION_LATENT)
        self.answer_query = nn.Linear(QUESTION_LATENT, WIDTH)
        self.answer_prior = nn.Linear(QUESTION_LATENT + 2 * WIDTH, _ANSWER_LATENT)
        self.read_question = nn.Linear(2 * encoder_width, WIDTH)
        self.question_posterior = nn.Linear(2 * WIDTH, 2 * QUESTION_LATENT)
        self.answer_posterior = nn.Linear(QUESTION_LATENT + 3 * WIDTH, _ANSWER_LATENT)
        self.answer_code = nn.Linear(_ANSWER_LATENT, WIDTH)
        self.answer_tokens = nn.Linear(2 * WIDTH, WIDTH)
        self.answer_ends = nn.Linear(WIDTH, 2 * 32)
        self.answer_edges = nn.Linear(WIDTH, 2)
        self.answer_length = nn.Parameter(torch.zeros(MAX_ANSWER_TOKENS))
        for layer in (self.question_posterior, self.question_prior):
            layer.weight.data *= 0.3

    def read(self, encoded: Tensor) -> Tensor:
        states = functional.gelu(self.project(self.dropout(encoded)))
        return states + functional.gelu(self.neighbours(self.dropout(states).T).T)

    def prior_of_question(self, states: Tensor) -> Tensor:
        """Mean and log-variance of p(zq | paragraph), side by side."""
        return self.question_prior(states.mean(0, keepdim=True))

    def prior_of_answer(self, states: Tensor, zq: Tensor) -> Tensor:
        """Logits of p(za | zq, paragraph)."""
        attended = (self.answer_query(zq) @ states.T / WIDTH**0.5).softmax(-1) @ states
        joined = torch.cat([zq, attended, states.mean(0).expand_as(attended)], -1)
        return self.answer_prior(joined).unflatten(-1, (ANSWER_VARIABLES, ANSWER_CLASSES))

    def posterior_of_question(self, states: Tensor, questions: Tensor) -> Tensor:
        """q(zq | question, paragraph), as a step away from the prior."""
        read = torch.tanh(self.read_question(self.dropout(questions)))
        step = self.question_posterior(torch.cat([read, states.mean(0).expand_as(read)], -1))
        return self.prior_of_question(states) + step

    def posterior_of_answer(self, states: Tensor, zq: Tensor, answers: Tensor) -> Tensor:
        """Logits of q(za | zq, answer, paragraph); `answers` holds each answer's first and last token."""
        inside = torch.stack([states[first : last + 1].mean(0) for first, last in answers])
        step = self.answer_posterior(torch.cat([zq, states[answers[:, 0]], states[answers[:, 1]], inside], -1))
        return self.prior_of_answer(states, zq) + step.unflatten(-1, (ANSWER_VARIABLES, ANSWER_CLASSES))

    def answer_scores(self, states: Tensor, za: Tensor) -> Tensor:
        """scores[sample, first, last] of p(answer | za, paragraph). The two ends are scored together."""
        code = self.answer_code(za.flatten(1))[:, None]
        tokens = functional.gelu(self.answer_tokens(torch.cat([states + code, states * code], -1)))
        first, last = self.answer_ends(tokens).chunk(2, -1)
        opens, closes = self.answer_edges(tokens).chunk(2, -1)
        position = torch.arange(len(states))
        length = (position - position[:, None]).clamp(0, MAX_ANSWER_TOKENS - 1)
        return first @ last.mT + opens + closes.mT + self.answer_length[length]


def sample_gaussian(parameters: Tensor) -> Tensor:
    mean, log_variance = parameters.chunk(2, -1)
    return mean + torch.randn_like(mean) * (log_variance / 2).exp()


def gaussian_kl(posterior: Tensor, prior: Tensor) -> Tensor:
    (mean, log_variance), (prior_mean, prior_log_variance) = posterior.chunk(2, -1), prior.chunk(2, -1)
    spread = (log_variance.exp() + (mean - prior_mean) ** 2) / prior_log_variance.exp()
    return (prior_log_variance - log_variance + spread - 1).sum(-1) / 2


def categorical_kl(posterior: Tensor, prior: Tensor) -> Tensor:
    return (posterior.softmax(-1) * (posterior.log_softmax(-1) - prior.log_softmax(-1))).sum((-1, -2))
