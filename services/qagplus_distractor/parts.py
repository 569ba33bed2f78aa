"""Writes statements, word items and main ideas on one paragraph."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from qagplus.v1.distractor_pb2 import Cue, Part
from qagplus_distractor import prompt, tasks
from qagplus_distractor.decoding import Decoder, Line
from qagplus_distractor.forms import tidy
from qagplus_serving.runtime.causal import Branch, Row

_OPENING_TEMPERATURE = 0.4
_TEXT_TEMPERATURE = 0.25
_TEXT_TOKENS = 32
_OPTIONS_TEMPERATURE = 0.3
_OPTIONS_TOKENS = 80
_MOST_OPTIONS = 7
_LEAST_LOG_PROBABILITY = -5.5
"""A word that the writer likes less than this is not worth its options."""


async def write_parts(decoder: Decoder, cues: Sequence[Cue]) -> list[Part]:
    encode = decoder.vocabulary.encode
    openings = await _openings(decoder, cues)
    starts = {
        branch: (line.tokens[-1:], _TEXT_TEMPERATURE) for branch, line in openings.items() if "\n" not in line.text
    }
    texts = await decoder.lines(starts, _TEXT_TOKENS, begun=openings)
    parts, starts = {branch: _part(texts[branch], cue) for branch, cue in zip(texts, cues, strict=True)}, {}
    for branch, cue in zip(parts, cues, strict=True):
        is_promising = parts[branch].text and parts[branch].log_probability >= _LEAST_LOG_PROBABILITY
        if is_promising and (label := tasks.options_prompt(cue.task)):
            starts[branch] = [texts[branch].tokens[-1], *encode(label)], _OPTIONS_TEMPERATURE
    only_words = all(" " not in parts[branch].text for branch in starts)
    separator, line_end = encode(prompt.SEPARATOR)[0], encode("\n")[0]

    def banned(branch: Branch, line: Line) -> list[int]:
        """Left free, a list of single words repeats itself, and is too short to choose from."""
        if " " in parts[branch].text:
            return []
        firsts = [token for before, token in pairwise([separator, *line.tokens, None]) if before == separator]
        return [line_end, texts[branch].tokens[0], *filter(None, firsts)]

    def is_enough(text: str) -> bool:
        return text.count(prompt.SEPARATOR) >= _MOST_OPTIONS or (only_words and text.count(" ") > _MOST_OPTIONS + 2)

    for branch, line in (await decoder.lines(starts, _OPTIONS_TOKENS, is_enough, banned=banned)).items():
        options = (_cased_like(option, parts[branch].text) for option in prompt.listed(line.text))
        parts[branch].options.extend(filter(None, options))
    return list(parts.values())


async def _openings(decoder: Decoder, cues: Sequence[Cue]) -> dict[Branch, Line]:
    """For each cue, a branch with its word or its first token. Equal cues share a reading, and take turns to choose."""
    prompts = [(tasks.text_prompt(cue.task, cue.sentence), tuple(dict.fromkeys(cue.words))) for cue in cues]
    distinct, encode = list(dict.fromkeys(prompts)), decoder.vocabulary.encode
    rows: list[Row] = []
    words: dict[Branch, list[int]] = {}
    for number, (text, listed) in enumerate(distinct):
        *start, last = encode(text)
        rows += [Row((number,), token) for token in start] + ([] if listed else [Row((number,), last, True)])
        for index, word in enumerate(listed):
            words[number, index] = encode(f" {' '.join(word.split())}\n")
            rows += [
                Row((number, index), token, True, after) for token, after in pairwise([last, *words[number, index]])
            ]
    outputs, read = await decoder.tree.extend(rows), [row.branch for row in rows if row.wanted]
    choices: dict[int, dict[Branch, Line]] = {number: {} for number in range(len(distinct))}
    for branch, tokens in words.items():
        first = read.index(branch)
        choices[branch[0]][branch] = decoder.line_of(tokens, outputs["probed"][first : first + len(tokens), 0].tolist())
    for place, (number, *word_index) in enumerate(read):
        if not word_index:
            best = zip(outputs["best"][place].tolist(), outputs["best_scores"][place].tolist(), strict=True)
            choices[number] = {
                (number, index): decoder.line_of([token], [score]) for index, (token, score) in enumerate(best)
            }
    openings: dict[Branch, Line] = {}
    for place, number in enumerate(map(distinct.index, prompts)):
        left = choices[number]
        noisy = np.array([sum(line.scores) for line in left.values()]) / _OPENING_TEMPERATURE
        if left:
            branch = list(left)[(noisy + decoder.random.gumbel(size=len(left))).argmax()]
            openings[branch] = left.pop(branch)
        else:
            openings[-1, place] = Line("\n")
    decoder.tree.forget(branch for branch in words if branch not in openings)
    return openings


def _part(line: Line, cue: Cue) -> Part:
    text, end, _ = line.text.partition("\n")
    if not end or text.strip() in ("", tasks.NOTHING):
        return Part()
    return Part(text=_cased_like(text, text.strip()), log_probability=(sum if cue.words else fmean)(line.scores))


def _cased_like(text: str, model: str) -> str:
    """A single word stays as it would stand in a sentence."""
    return text.strip() if model.islower() else tidy(text)
