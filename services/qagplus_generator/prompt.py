"""What the Info-HCVAE reads, in training and in service."""

import re

import numpy as np
from anyascii import anyascii

from qagplus.sentences import Span, sentence_spans
from qagplus.words import STOP_WORDS

MAX_ANSWER_TOKENS = 28
WORD = re.compile(r"(?:(?<![\w-])[-−](?=\d))?[$€£¥]?\w+(?:[-'’.,:]\w+)*%?")
"""A word, or a number with its sign and symbols: an answer never cuts one."""
_CHARACTERS_BEFORE = 700
_CHARACTERS_AFTER = 150


def question_prompt(paragraph: str, answer: Span) -> str:
    """The paragraph with the answer marked. Shown less than its examples use, the decoder learns to invent names."""
    near = [
        sentence
        for sentence in sentence_spans(paragraph)
        if sentence.overlaps(Span(answer.start - _CHARACTERS_BEFORE, answer.end + _CHARACTERS_AFTER))
    ]
    before, after = paragraph[near[0].start : answer.start], paragraph[answer.end : near[-1].end]
    text = answer.of(paragraph)
    return anyascii(f"{before}* {text} *{after} Write a question whose answer is: {text}")


def answer_prompt(paragraph: str, question: str) -> str:
    return anyascii(
        f"Extract the answer to the question from the following context. Question: {question} Context: {paragraph}"
    )


def restore_spelling(text: str, paragraph: str) -> str:
    """T5 has no token for many letters, so it reads ASCII. This puts the paragraph's own spelling back."""
    token = r"[\w°€£¥]+"
    found = set(re.findall(token, paragraph))
    spellings = {anyascii(word): word for word in sorted(found) if anyascii(word) not in found | STOP_WORDS}
    return re.sub(token, lambda match: spellings.get(match[0], match[0]), text)


def allowed_answers(paragraph: str, tokens: list[Span]) -> np.ndarray:
    """allowed[first, last]: whether those tokens are whole words, inside one sentence, and few enough."""
    tokens = [Span(token.end - len(token.of(paragraph).lstrip()), token.end) for token in tokens]
    found = [match.span() for match in WORD.finditer(paragraph)]
    starts, ends = np.array(tokens).T
    opens = np.isin(starts, [start for start, _ in found]) & np.append(True, starts[1:] != starts[:-1])
    closes = np.isin(ends, [end for _, end in found]) & np.append(ends[1:] != ends[:-1], True)
    sentence = np.digitize(np.atleast_1d(starts), [span.end for span in sentence_spans(paragraph)])
    length = np.arange(len(tokens)) - np.arange(len(tokens))[:, None]
    return opens[:, None] & closes & (sentence[:, None] == sentence) & (length >= 0) & (length < MAX_ANSWER_TOKENS)
