"""Cuts a passage into windows that the models can read, and shares the items out over them."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from math import inf

from qagplus.passage import askable_sentences
from qagplus.sentences import Span
from qagplus.words import content

_WINDOW_CHARACTERS = 850
_SHORT_WINDOW_CHARACTERS = 420
_LEAD_IN_CHARACTERS = 300
_LONGEST_SENTENCE = 1_100
"""With a window's usual length, this stays within the model services' limit on a paragraph."""
_LEAST_CONTENT_WORDS = 3
_SECTION_ITEMS = 12
_OPENINGS, _LEAST_ITEMS_FOR_OPENING = 3, 5


@dataclass(frozen=True)
class Window:
    span: Span
    """What the models read."""
    sentences: tuple[Span, ...]
    """What they may ask about."""

    @property
    def weight(self) -> int:
        return sum(sentence.end - sentence.start for sentence in self.sentences)


def windows(passage: str) -> list[Window]:
    """A paragraph each, with long paragraphs cut evenly and short ones joined."""
    groups: list[list[Span]] = []
    for part in (part for paragraph in _paragraphs(passage) for part in _cut(paragraph)):
        if groups and _belong_together(groups[-1], part):
            groups[-1] += part
        else:
            groups.append(part)
    found = []
    for previous, group in zip([None, *groups], groups, strict=False):
        span = Span(group[0].start, group[-1].end)
        if previous and _needs_lead_in(passage, previous[-1], span):
            span = Span(previous[-1].start, span.end)
        if askable := tuple(each for each in group if len(content(each.of(passage))) >= _LEAST_CONTENT_WORDS):
            found.append(Window(span, askable))
    return found


def without(all_windows: list[Window], hidden: list[Span]) -> list[Window]:
    """The windows, broken at each sentence that has a hidden piece."""
    found = []
    for window in all_windows:
        for is_hidden, run in groupby(window.sentences, lambda sentence: any(map(sentence.overlaps, hidden))):
            sentences = tuple(run)
            start = window.span.start if sentences[0] == window.sentences[0] else sentences[0].start
            span = Span(start, window.span.end if sentences[-1] == window.sentences[-1] else sentences[-1].end)
            if any(map(span.overlaps, hidden)):
                span = Span(sentences[0].start, sentences[-1].end)
            if not is_hidden and not any(map(span.overlaps, hidden)):
                found.append(Window(span, sentences))
    return found


def fitted(all_windows: list[Window], passage: str, least: int, most: int) -> list[Window]:
    """Windows of `least` to `most` words, for use as excerpts. Longer ones are halved, and shorter ones dropped."""
    found = []
    for window in all_windows:
        length, middle = len(window.span.of(passage).split()), len(window.sentences) // 2
        if least <= length <= most:
            found.append(window)
        elif length > most and middle:
            halves = window.sentences[:middle], window.sentences[middle:]
            found += fitted([Window(Span(half[0].start, half[-1].end), half) for half in halves], passage, least, most)
    return found


def within(all_windows: list[Window], start: int, end: float = inf) -> list[Window]:
    """The windows, asking only about the sentences that begin in that range."""
    kept = ((window, tuple(each for each in window.sentences if start <= each.start < end)) for window in all_windows)
    return [Window(window.span, sentences) for window, sentences in kept if sentences]


def openings(all_windows: list[Window], count: int) -> list[list[Window]]:
    """Stretches to try in turn for a first item, each one item's share of the text. A short text has none to spare."""
    starts = [sentence.start for window in all_windows for sentence in window.sentences]
    if not _LEAST_ITEMS_FOR_OPENING <= count <= len(starts):
        return []
    edges = [starts[number * len(starts) // count] for number in range(_OPENINGS + 1)]
    return [within(all_windows, *pair) for pair in pairwise(edges)]


def sections(all_windows: list[Window], count: int) -> list[tuple[list[Window], int]]:
    """Stretches to fill one after another, each with the number of items that are due by its end."""
    stretches = _stretches(all_windows, -(-count // _SECTION_ITEMS))
    weights = [sum(window.weight for window in stretch) for stretch in stretches]
    return list(zip(stretches, accumulate(share_out(count, weights, [count] * len(weights))), strict=True))


def regions(all_windows: list[Window], count: int, seed: int) -> list[list[Window]]:
    """At most `count` stretches of about equal length, in order; each lists its windows in the order to try them."""

    def rank(window: Window) -> float:
        """The same for any `count`, so that types meet in the same windows, which the writer then reads once."""
        return -(random.Random(f"{seed} {window.span.start}").random() ** (300 / window.weight))

    return [sorted(stretch, key=rank) for stretch in _stretches(all_windows, count)]


def quotas(count: int, weights: Mapping[str, int]) -> Counter[str]:
    """`count` items shared out over types. Rounding favours the heavier ones."""
    shares = share_out(count, list(weights.values()), [count] * len(weights), first_step=1)
    return +Counter(dict(zip(weights, shares, strict=True)))


def _stretches(all_windows: list[Window], count: int) -> list[list[Window]]:
    if len(all_windows) <= count:
        return [[window] for window in all_windows]
    ends = list(accumulate(window.weight for window in all_windows))
    stretches: list[list[Window]] = []
    for window, end in zip(all_windows, ends, strict=True):
        if (end - window.weight // 2) * count // ends[-1] >= len(stretches):
            stretches.append([])
        stretches[-1].append(window)
    return stretches


def share_out(count: int, weights: list[int], most: list[int], first_step: float = 0.3) -> list[int]:
    """Quotas in rough proportion to weight, none above its `most`. A small `first_step` spreads them widely."""
    shares = [0] * len(weights)
    for _ in range(count):
        open_places = [index for index, quota in enumerate(shares) if quota < most[index]]
        if not open_places:
            break
        shares[max(open_places, key=lambda index: weights[index] / (shares[index] + first_step))] += 1
    return shares


def _paragraphs(passage: str) -> list[list[Span]]:
    paragraphs: list[list[Span]] = []
    for sentence in askable_sentences(passage):
        if sentence.end - sentence.start > _LONGEST_SENTENCE:
            continue
        if not paragraphs or passage[paragraphs[-1][-1].end : sentence.start] != " ":
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    return paragraphs


def _cut(paragraph: list[Span]) -> list[list[Span]]:
    start, length = paragraph[0].start, paragraph[-1].end - paragraph[0].start
    parts = -(-length // _WINDOW_CHARACTERS)
    return [list(part) for _, part in groupby(paragraph, lambda span: (sum(span) // 2 - start) * parts // length)]


def _belong_together(first: list[Span], second: list[Span]) -> bool:
    shorter = min(first[-1].end - first[0].start, second[-1].end - second[0].start)
    return shorter < _SHORT_WINDOW_CHARACTERS and second[-1].end - first[0].start <= _WINDOW_CHARACTERS


def _needs_lead_in(passage: str, previous: Span, window: Span) -> bool:
    """A window that starts inside a paragraph, or is short, gets the sentence before it for its pronouns."""
    cut_off = "\n" not in passage[previous.end : window.start] or window.end - window.start < _SHORT_WINDOW_CHARACTERS
    return (
        cut_off
        and window.start - previous.start <= _LEAD_IN_CHARACTERS
        and window.end - previous.start <= 2 * _WINDOW_CHARACTERS
    )
