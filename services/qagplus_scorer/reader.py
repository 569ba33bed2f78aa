"""Asks Flan-T5 which option is right, or whether one is."""

import string
from pathlib import Path

import numpy as np
from anyascii import anyascii

from qagplus_serving.runtime.graph import PROBES
from qagplus_serving.runtime.session import Hardware
from qagplus_serving.runtime.t5 import T5


class Reader:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._t5 = T5(folder, hardware)
        first_token = [self._t5.vocabulary.encode(word)[0] for word in ("yes", "no", *string.ascii_uppercase[:PROBES])]
        self._yes_no, self._letters = first_token[:2], first_token[2:]
        self._verdicts = [self._t5.vocabulary.encode(word)[0] for word in ("Yes", "No", "It")]

    async def pick(self, passage: str, question: str, options: list[str]) -> list[float]:
        listed = " ".join(
            f"({letter}) {option}" for letter, option in zip(string.ascii_uppercase, options, strict=False)
        )
        prompt = f"{passage} Question: {question} Options: {listed} Answer with one letter:"
        scores = await self._t5.first_token_scores([anyascii(prompt)], self._letters[: len(options)])
        return _softmax(scores)[0].tolist()

    async def verify(self, passage: str, statement: str) -> list[float]:
        """Supported, contradicted, unstated. The prompt is in the form of those that Flan-T5 learnt inference from."""
        prompt = (
            f'{passage} Based on the paragraph above can we conclude that "{statement.rstrip(".")}."? '
            "OPTIONS: - Yes - It's impossible to say - No"
        )
        return _softmax(await self._t5.first_token_scores([anyascii(prompt)], self._verdicts))[0].tolist()

    async def judge(self, passage: str, question: str, options: list[str]) -> list[float]:
        prompts = [
            f"{passage} Question: {question} Answer: {option} Is this answer correct? yes or no" for option in options
        ]
        scores = await self._t5.first_token_scores([anyascii(prompt) for prompt in prompts], self._yes_no)
        return _softmax(scores)[:, 0].tolist()


def _softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
