"""What the Info-HCVAE reads, in training and in service."""

import re

import numpy as np
from anyascii import anyascii

from qagplus.sentences import Span, sentence_spans

MAX_ANSWER_TOKENS = 28
_LEAD_IN_CHARACTERS = 200


def question_prompt(paragraph: str, answer: Span) -> str:
    """The answer's sentence, after the ones that its pronouns are likely to point to."""
    sentences = sentence_spans(paragraph)
    own = [index for index, sentence in enumerate(sentences) if sentence.overlaps(answer)]
    first = max(own[0] - 1, 0)
    while first and sentences[own[0]].start - sentences[first - 1].start <= _LEAD_IN_CHARACTERS:
        first -= 1
    before, after = paragraph[sentences[first].start : answer.start], paragraph[answer.end : sentences[own[-1]].end]
    text = answer.of(paragraph)
    return anyascii(f"{before}* {text} *{after} Write a question whose answer is: {text}")


def answer_prompt(paragraph: str, question: str) -> str:
    return anyascii(f"Read this and answer the question. {paragraph} Question: {question}")


def restore_spelling(text: str, paragraph: str) -> str:
    """T5 has no token for many letters, so it reads ASCII. This puts the paragraph's own spelling back."""
    token = r"[\w°€£¥]+"
    found = set(re.findall(token, paragraph))
    spellings = {anyascii(word): word for word in sorted(found) if anyascii(word) not in found}
    return re.sub(token, lambda match: spellings.get(match[0], match[0]), text)


def allowed_answers(paragraph: str, tokens: list[Span]) -> np.ndarray:
    """allowed[first, last]: whether those tokens are whole words, inside one sentence, and few enough."""
    tokens = [Span(token.end - len(token.of(paragraph).lstrip()), token.end) for token in tokens]
    found = [match.span() for match in re.finditer(r"[$€£]?\w+(?:[-'’.,:]\w+)*%?", paragraph)]
    starts, ends = np.array(tokens).T
    opens = np.isin(starts, [start for start, _ in found]) & np.append(True, starts[1:] != starts[:-1])
    closes = np.isin(ends, [end for _, end in found]) & np.append(ends[1:] != ends[:-1], True)
    sentence = np.searchsorted([span.end for span in sentence_spans(paragraph)], starts, side="right")
    length = np.arange(len(tokens)) - np.arange(len(tokens))[:, None]
    return opens[:, None] & closes & (sentence[:, None] == sentence) & (length >= 0) & (length < MAX_ANSWER_TOKENS)
