"""Lays an item out for a multiple-choice encoder, the same way in training and in serving."""

import math
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from qagplus.errors import InvalidInputError
from qagplus.sentences import Span
from qagplus.words import content
from qagplus_serving.runtime.checkpoint import Vocabulary

TOKENS_KEY = "qagplus_tokens"
"""The entry of config.json that says how many tokens a model was trained to read."""
_LEAST_PASSAGE_TOKENS = 48
_STRIDE = 4


class Framed(NamedTuple):
    sequences: list[list[int]]
    """One for each option: the passage, then the question and that option."""
    second_segment: int
    """Where the question starts."""
    excerpts: list[Span]
    """The part of the passage that was kept; empty when all of it was."""


def first_position(config: dict[str, Any]) -> int:
    return config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0


def most_tokens(config: dict[str, Any]) -> int:
    return config["max_position_embeddings"] - first_position(config)


class Framer:
    def __init__(self, tokenizer_file: Path, config: dict[str, Any]) -> None:
        self._vocabulary = Vocabulary(tokenizer_file)
        self._most = most_tokens(config)
        self._usual = config.get(TOKENS_KEY, self._most)
        self._opening, self._between, self._closing = _control_tokens(tokenizer_file)

    def frame(self, passage: str, question: str, options: list[str]) -> Framed:
        """Every option gets the same part of the passage. The question and the options are never cut."""
        tails = [self._vocabulary.encode(f"{question.strip()} {option.strip()}") + self._closing for option in options]
        fixed = len(self._opening) + len(self._between) + max(map(len, tails))
        tokens, offsets = self._vocabulary.encode_with_offsets(passage)
        room = min(max(self._usual - fixed, _LEAST_PASSAGE_TOKENS), len(tokens))
        if fixed + room > self._most:
            raise InvalidInputError(
                f"The question and an option come to {fixed:,} tokens, "
                f"which leaves too few of this model's {self._most:,} for the passage"
            )
        excerpts = []
        if room < len(tokens):
            start = _nearest_stretch(passage, offsets, room, question, options)
            tokens = tokens[start : start + room]
            excerpts = [Span(offsets[start].start, offsets[start + room - 1].end)]
        head = self._opening + tokens + self._between
        return Framed([head + tail for tail in tails], len(head), excerpts)


def _control_tokens(tokenizer_file: Path) -> tuple[list[int], list[int], list[int]]:
    """What the tokenizer puts before, between and after two texts."""
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()
    pair = tokenizer.encode("a", "a")
    first, second = ([at for at, owner in enumerate(pair.sequence_ids) if owner == text] for text in (0, 1))
    return pair.ids[: first[0]], pair.ids[first[-1] + 1 : second[0]], pair.ids[second[-1] + 1 :]


def _nearest_stretch(passage: str, offsets: list[Span], room: int, question: str, options: list[str]) -> int:
    """The first of the `room` tokens that have the most of the item's rare words near their middle."""
    asked = content(question)
    wanted = asked | content(" ".join(options))
    item_words = cache(lambda word: content(word) & wanted)
    found = defaultdict(list)
    for match in re.finditer(r"\d+(?:[.,:]\d+)+|\w+", passage):
        for word in item_words(match[0]):
            found[word].append(match.start())
    token_ends = np.array([offset.end for offset in offsets])
    starts = np.append(np.arange(0, len(offsets) - room, _STRIDE), len(offsets) - room)
    middles, scores = starts + room / 2, np.zeros(len(starts))
    for word, characters in sorted(found.items()):
        places = np.concatenate([[-np.inf], np.searchsorted(token_ends, characters, "right"), [np.inf]])
        following = np.searchsorted(places, middles)
        distance = np.minimum(places[following] - middles, middles - places[following - 1]) / (room / 2)
        nearness = np.where(distance < 1, 1 - distance**2 / 2, 0)
        scores += (1 + 2 * (word in asked)) * math.log(1 + len(offsets) / room / len(characters)) * nearness
    return int(starts[scores.argmax()])
