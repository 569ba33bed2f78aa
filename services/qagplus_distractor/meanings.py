"""Chooses words of a paragraph to ask about, and gives each a few synonyms and many other words of its form.

Most words are one token, so one step's likeliest tokens are a whole list, which would take a step a token to write.
"""

import re
from collections.abc import Sequence

import numpy as np

from qagplus.v1.distractor_pb2 import Meaning
from qagplus_distractor import prompt, tasks
from qagplus_distractor.decoding import GREEDY, Decoder, Line
from qagplus_serving.runtime.causal import TRUNK, Branch

_CHOICE_TEMPERATURE = 0.4
_LEAST_LOG_PROBABILITY = -5.5
"""A word that the writer likes less than this is not worth its options."""
_SYNONYM_TOKENS = 5
_SYNONYM_REACH = 2.0
"""How far a further synonym's log-probability may lie below the first's."""
_WORD = re.compile(r" [a-z]{3,}")


async def write_meanings(decoder: Decoder, words: Sequence[str], count: int) -> list[Meaning]:
    encode, (word_label, options_label) = decoder.vocabulary.encode, tasks.LABELS["vocabulary"]
    meanings = await _chosen(decoder, encode(word_label), words, count)
    if not meanings:
        return []
    branches: list[Branch] = [(number,) for number in range(len(meanings))]
    cues = [encode(f" {meaning.word}\n") + encode(options_label) for meaning in meanings]
    begun: dict[Branch, Line] = {}
    for branch, cue, meaning, lines in zip(
        branches, cues, meanings, await decoder.openings(branches, cues), strict=True
    ):
        begun[branch], *others = (line for line in lines if line.tokens[0] != cue[0])
        least = begun[branch].scores[0] - _SYNONYM_REACH
        meaning.synonyms.extend(_words([line for line in others if line.scores[0] >= least]))
    starts = {branch: (line.tokens[:], GREEDY) for branch, line in begun.items()}
    first = await decoder.lines(starts, _SYNONYM_TOKENS, lambda text: prompt.SEPARATOR in text, begun)
    leading = await decoder.openings(branches, [first[branch].tokens[-1:] for branch in branches])
    # The likeliest first wrong options mean much the same. After one of them, the rest vary more.
    firsts = [next((line for line in lines if _WORD.fullmatch(line.text)), lines[0]) for lines in leading]
    following = await decoder.openings(branches, [line.tokens + encode(prompt.SEPARATOR) for line in firsts])
    for branch, meaning, line, lines in zip(branches, meanings, firsts, following, strict=True):
        meaning.synonyms[:0] = [entry.strip() for entry in prompt.listed(first[branch].text)[:1]]
        meaning.others.extend(dict.fromkeys(_words([line, *lines])))
    return meanings


async def _chosen(decoder: Decoder, label: list[int], words: Sequence[str], count: int) -> list[Meaning]:
    """A word is as likely as its first token."""
    (openings,) = await decoder.openings([TRUNK], [label])
    likeliest = {line.tokens[0]: line.scores[0] for line in openings}
    scores = {word: likeliest.get(decoder.vocabulary.encode(f" {word}")[0], -np.inf) for word in words}
    noisy = {word: score / _CHOICE_TEMPERATURE + decoder.random.gumbel() for word, score in scores.items()}
    liked = sorted((word for word in scores if scores[word] >= _LEAST_LOG_PROBABILITY), key=lambda word: -noisy[word])
    return [Meaning(word=word, log_probability=scores[word]) for word in liked[:count]]


def _words(lines: list[Line]) -> list[str]:
    return [line.text.strip() for line in lines if _WORD.fullmatch(line.text)]
