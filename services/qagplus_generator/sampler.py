"""Samples question-answer pairs: question latent, answer latent, answer span, question, then refinement."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path

import numpy as np
from anyascii import anyascii

from qagplus.limits import REFINED_AGREEMENT
from qagplus.sentences import Span, sentence_spans
from qagplus.words import has_narrator, words
from qagplus_generator import prompt
from qagplus_generator.shape import ANSWER_CLASSES, ANSWER_VARIABLES, QUESTION_LATENT
from qagplus_serving.batching import MODEL_THREAD
from qagplus_serving.runtime.session import Hardware, LanedGraph, open_session
from qagplus_serving.runtime.t5 import T5, encoder_lane

_QUESTION_TOKENS = 40
_QUESTION_TEMPERATURE = 0.6
ANSWER_TEMPERATURE = 0.5


@dataclass(frozen=True)
class Pair:
    question: str
    span: Span
    agreement: float
    refined: bool
    log_probability: float


@dataclass(frozen=True)
class Wish:
    """Narrows the sampling, as the fields of GeneratePairsRequest do."""

    focus: Sequence[Span] = ()
    avoid: Sequence[Span] = ()
    best: int = 0
    longest_answer: int = 0
    least_log_probability: float = -inf


class Sampler:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._t5 = T5(folder, hardware)
        self._reader = LanedGraph([folder / "reader.onnx"], hardware)
        self._priors = open_session(folder / "priors.onnx", hardware)

    async def pairs(self, paragraph: str, count: int, seed: int, wish: Wish = Wish()) -> list[Pair]:
        random = np.random.default_rng(seed)
        steering, scores, tokens = await self.sample_priors(paragraph, count, random)
        if wish.longest_answer and tokens:
            word = np.digitize(
                [token.end - 1 for token in tokens], [each.end() for each in re.finditer(r"\S+", paragraph)]
            )
            scores = np.where(word - word[:, None] < wish.longest_answer, scores, -np.inf)
        answers = draw_answers(paragraph, scores, tokens, wish.focus, wish.avoid, random)
        asked = await self.ask([(paragraph, answer) for answer in answers], steering[: len(answers)])
        sound = [
            (answer, question, score)
            for answer, (question, score) in zip(answers, asked, strict=True)
            if question and score >= wish.least_log_probability
        ]
        if wish.best:
            sound = sorted(sound, key=lambda entry: -entry[2])[: wish.best]
        prompts = [prompt.answer_prompt(paragraph, question) for _, question, _ in sound]
        pairs, limit = {}, 2 * wish.longest_answer or _QUESTION_TOKENS
        readings = await self._t5.write(prompts, min(limit, _QUESTION_TOKENS))
        for (answer, question, score), read in zip(sound, readings, strict=True):
            reading = prompt.restore_spelling(self._t5.vocabulary.decode(read.tokens), paragraph)
            agreement = word_f1(reading, answer.of(paragraph))
            better = _locate(reading, paragraph, answer) if read.finished and agreement <= REFINED_AGREEMENT else None
            pair = Pair(question, better or answer, agreement, better is not None, score)
            if not better or better not in (*answers, *wish.avoid):
                pairs[pair.span] = pair
        return list(pairs.values())

    async def sample_priors(
        self, paragraph: str, count: int, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, list[Span]]:
        """For each sample: the question latent as the decoder takes it, and a score for each [first, last] token."""
        ids, tokens = self._t5.vocabulary.encode_with_offsets(paragraph)
        if not ids:
            return np.zeros((0, 0)), np.zeros((0, 0, 0)), []
        outputs, _ = await self._reader.run(encoder_lane(ids, adapted=False))
        feed = {
            "encoded": outputs["states"],
            "question_noise": _QUESTION_TEMPERATURE * random.standard_normal((count, QUESTION_LATENT), np.float32),
            "answer_noise": random.gumbel(size=(count, ANSWER_VARIABLES, ANSWER_CLASSES)).astype(np.float32),
        }
        steering, scores = await asyncio.wrap_future(MODEL_THREAD.submit(self._priors.run, None, feed))
        return steering, np.where(prompt.allowed_answers(paragraph, tokens), scores, -np.inf), tokens

    async def ask(self, answers: list[tuple[str, Span]], steering: np.ndarray | None) -> list[tuple[str, float]]:
        """A question for each (paragraph, answer), and its mean log-probability. A malformed one is empty."""
        prompts = [prompt.question_prompt(paragraph, answer) for paragraph, answer in answers]
        # Left free, the decoder calls the people of a third-person story "the narrator".
        opening = self._t5.vocabulary.encode("narrator")[0]
        banned = np.array([[-1 if _may_name_narrator(text) else opening] for text, _ in answers])
        decoded = await self._t5.write(prompts, _QUESTION_TOKENS, True, steering, banned)
        questions = []
        for (paragraph, _), written in zip(answers, decoded, strict=True):
            text = prompt.restore_spelling(self._t5.vocabulary.decode(written.tokens).strip(), paragraph)
            sound = written.finished and text.endswith("?") and "<" not in text
            questions.append((text if sound else "", written.log_probability / (len(written.tokens) + 1)))
        return questions


def draw_answers(
    paragraph: str,
    scores: np.ndarray,
    tokens: list[Span],
    focus: Sequence[Span],
    avoid: Sequence[Span],
    random: np.random.Generator,
    temperature: float = ANSWER_TEMPERATURE,
) -> list[Span]:
    """One span from each sample. No two overlap, and a sentence gets a second only when every other has one."""
    if not tokens:
        return []
    starts, ends = np.array(tokens).T

    written = np.array([bool(token.of(paragraph).strip()) for token in tokens])

    def touching(spans: Sequence[Span], outside: bool = False) -> np.ndarray:
        """[first, last]: whether any of those tokens ends in one of the spans, or else outside them all."""
        marked = np.zeros(len(paragraph) + 1, bool)
        for span in spans:
            marked[span.start + 1 : span.end + 1] = True
        before = np.append(0, np.cumsum((marked[ends] != outside) & written))
        return before[1:] > before[:-1, None]

    sentences, whole = sentence_spans(paragraph), [Span(0, len(paragraph))]
    answers: list[Span] = []
    for sample in scores:
        asked = [sentence for sentence in sentences if any(map(sentence.overlaps, answers))]
        free = np.isfinite(sample) & ~touching(focus or whole, outside=True) & ~touching([*avoid, *answers])
        if not free.any():
            break
        unasked = free & ~touching(asked)
        noisy = sample / temperature + random.gumbel(size=sample.shape)
        first, last = np.unravel_index(
            np.where(unasked if unasked.any() else free, noisy, -np.inf).argmax(), free.shape
        )
        text = paragraph[starts[first] : ends[last]]
        answers.append(Span(int(ends[last]) - len(text.lstrip()), int(ends[last])))
    return answers


def _may_name_narrator(paragraph: str) -> bool:
    """The word starts with a token that other words need, so it is banned only where people speak and none narrates."""
    return has_narrator(paragraph) or not re.search(r"[“\"].*\b(s?he|his|her)\b", paragraph, re.DOTALL)


def word_f1(first: str, second: str) -> float:
    left, right = (
        Counter(word for word in words(anyascii(text)) if word not in ("a", "an", "the")) for text in (first, second)
    )
    return 2 * (left & right).total() / max(left.total() + right.total(), 1)


def _locate(text: str, paragraph: str, near: Span) -> Span | None:
    """The mention of `text` that is nearest to `near`, if one stands inside a sentence."""
    if not re.search(r"\w", text):
        return None
    pattern = r"(?<!\w)" + r"\W+".join(map(re.escape, re.findall(r"\w+", text))) + r"(?!\w)"
    mentions = [
        Span(*match.span()).shifted(sentence.start)
        for sentence in sentence_spans(paragraph)
        for match in re.finditer(pattern, sentence.of(paragraph), re.IGNORECASE)
    ]
    if not mentions:
        return None
    nearest = min(mentions, key=lambda span: abs(span.start - near.start))
    whole = [span for match in prompt.WORD.finditer(paragraph) if (span := Span(*match.span())).overlaps(nearest)]
    return Span(whole[0].start, whole[-1].end)
