"""Writes statements, word items and main ideas on one paragraph."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from qagplus.v1.distractor_pb2 import Cue, Part
from qagplus_distractor import prompt, tasks
from qagplus_distractor.decoding import Decoder, Line
from qagplus_distractor.forms import tidy
from qagplus_serving.runtime.causal import Branch, rows_of

_OPENING_TEMPERATURE = 0.4
_TEXT_TEMPERATURE = 0.25
_TEXT_TOKENS = 32
_OPTIONS_TEMPERATURE = 0.45
_OPTIONS_TOKENS = 80
_MOST_OPTIONS = 6


async def write_parts(decoder: Decoder, cues: Sequence[Cue]) -> list[Part]:
    encode = decoder.vocabulary.encode
    branches, openings = await _openings(decoder, [tasks.text_prompt(cue.task, cue.sentence) for cue in cues])
    starts = {branch: (line.tokens[:], _TEXT_TEMPERATURE) for branch, line in openings.items()}
    texts = await decoder.lines(starts, _TEXT_TOKENS, begun=openings)
    parts, starts = {branch: _part(texts[branch]) for branch in branches}, {}
    for branch, cue in zip(branches, cues, strict=True):
        if parts[branch].text and (label := tasks.options_prompt(cue.task)):
            starts[branch] = [texts[branch].tokens[-1], *encode(label)], _OPTIONS_TEMPERATURE
    lists = await decoder.lines(starts, _OPTIONS_TOKENS, lambda text: text.count(prompt.SEPARATOR) >= _MOST_OPTIONS)
    for branch, line in lists.items():
        options = (_cased_like(option, parts[branch].text) for option in prompt.listed(line.text))
        parts[branch].options.extend(filter(None, options))
    return list(parts.values())


async def _openings(decoder: Decoder, prompts: list[str]) -> tuple[list[Branch], dict[Branch, Line]]:
    """A branch and a first token for each prompt. Equal prompts are read once, and get different tokens."""
    distinct = list(dict.fromkeys(prompts))
    rows = [row for number, text in enumerate(distinct) for row in rows_of((number,), decoder.vocabulary.encode(text))]
    outputs = await decoder.tree.extend(rows)
    scores = outputs["best_scores"]
    ranked = np.argsort(-scores / _OPENING_TEMPERATURE - decoder.random.gumbel(size=scores.shape))
    used: dict[int, int] = defaultdict(int)
    openings: dict[Branch, Line] = {}
    for number in map(distinct.index, prompts):
        choice = number, ranked[number, used[number]]
        openings[number, used[number]] = decoder.line_of([int(outputs["best"][choice])], [float(scores[choice])])
        used[number] += 1
    return list(openings), openings


def _part(line: Line) -> Part:
    text, end, _ = line.text.partition("\n")
    if not end or text.strip() in ("", tasks.NOTHING):
        return Part()
    return Part(text=_cased_like(text, text.strip()), log_probability=fmean(line.scores))


def _cased_like(text: str, model: str) -> str:
    """A single word stays as it would stand in a sentence."""
    return text.strip() if model.islower() else tidy(text)
