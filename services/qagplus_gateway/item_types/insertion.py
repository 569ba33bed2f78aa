"""Sentence insertion: a sentence that points back at the one before it is taken out, and four places are offered."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from qagplus import limits
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD
from qagplus.words import content, words
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._gaps import is_shown
from qagplus_gateway.item_types._prose import (
    backward_link,
    can_open,
    closes_its_quotes,
    is_connective,
    is_pronoun,
    runs,
    starts_paragraph,
)

HIDES_TEXT = True
_MARKS = ("[1]", "[2]", "[3]", "[4]")
_OPTIONS = tuple(f"Position {mark}" for mark in _MARKS)
_STEMS = {
    "toeic": "In which of the positions marked [1], [2], [3], and [4] does the following sentence best belong? “{}”"
}
_STEM = "Look at the four positions marked [1] to [4]. Where would the following sentence best fit? “{}”"
_SENTENCE_WORDS = range(6, 41)
_PRONOUN_FAMILIES = ({"he", "his", "him"}, {"she", "her"}, {"they", "their", "them"}, {"it", "its"})
_MOST_RATED = 2
_MOST_LEAD_IN = 2
_KEY_WEIGHTS = (8, 2, 3, 1)
"""Few sentences have enough text after them for an early key, and a late one passes the model more often."""
_RATED_WORDS, _NEXT_WORDS = 10, 8
_LEAST_MARGIN, _HOPELESS_MARGIN = 3.5, -6.0
"""In log-probability."""


@dataclass(frozen=True)
class _Layout:
    removed: Span
    link: re.Match[str]
    shown: list[Span]
    """The last three each stand between two marks; any before them lead in."""
    key: int

    @property
    def context(self) -> Span:
        return Span(self.shown[0].start, max(self.shown[-1].end, self.removed.end))

    @property
    def before_marks(self) -> list[Span | None]:
        return [None, *self.shown][-len(_MARKS) :]

    @property
    def referent(self) -> Span:
        return self.shown[self.key - len(_MARKS)]


async def write(job: Job, attempt: Attempt) -> Outcome:
    outcome = Outcome()
    for layout in _best_layouts(job, attempt)[:_MOST_RATED]:
        if len(outcome.passed) < attempt.wanted:
            outcome.tried.append(layout.removed)
            margin = await _margin(job, layout)
            outcome.add([_candidate(job, layout, margin) if margin >= _LEAST_MARGIN else "fits_elsewhere"])
    return outcome


def _best_layouts(job: Job, attempt: Attempt) -> list[_Layout]:
    """One for each sentence that can be removed, those with a wanted key first."""
    chooser = random.Random(attempt.seed)
    used = Counter(item.key for item in attempt.taken)
    turns = [chooser.expovariate(weight) + used[option] for option, weight in zip(_OPTIONS, _KEY_WEIGHTS, strict=True)]
    fair = [
        layout
        for run in runs(job.passage, attempt)
        for sentence in run[1:]
        if sentence in attempt.window.sentences and sentence not in attempt.tried and not is_shown(attempt, sentence)
        for layout in _layouts(job.passage, run, sentence)
        if _is_fair(job, layout)
    ]
    best: dict[Span, _Layout] = {}
    for layout in sorted(fair, key=lambda each: (turns[each.key] + _flaws(job, each), len(each.shown))):
        best.setdefault(layout.removed, layout)
    return list(best.values())


def _layouts(passage: str, run: list[Span], removed: Span) -> Iterator[_Layout]:
    text = removed.of(passage)
    link = backward_link(text)
    is_plain_statement = len(text.split()) in _SENTENCE_WORDS and not re.search('["“”?]', text)
    if not link or not is_plain_statement or starts_paragraph(passage, removed):
        return
    place, others = run.index(removed), [each for each in run if each != removed]
    for key, lead_in in product(range(len(_MARKS)), range(_MOST_LEAD_IN + 1)):
        start, end = place - key - lead_in, place - key + len(_MARKS) - 1
        if 0 <= start < place and end <= len(others):
            yield _Layout(removed, link, others[start:end], key)


def _flaws(job: Job, layout: _Layout) -> float:
    """A mark before the first sentence tempts nobody. A connective is harder to place than a word that points."""
    unwanted = {DIFFICULTY_EASY: True, DIFFICULTY_HARD: False}.get(job.difficulty) == is_connective(layout.link)
    return 0.2 * (None in layout.before_marks) + 0.2 * unwanted + 0.4 * ("\n" in layout.context.of(job.passage))


def _is_fair(job: Job, layout: _Layout) -> bool:
    """Whether the excerpt stands alone, and no sentence but the referent offers what the link points at."""
    passage, link = job.passage, layout.link
    shown, context = [each.of(passage) for each in layout.shown], layout.context.of(passage)
    if not can_open(shown[0]) or not all(map(closes_its_quotes, shown)):
        return False
    too_long = len(" ".join(shown).split()) > job.exam.excerpt_words[1] or len(context) > limits.PARAGRAPH_CHARACTERS
    if too_long or "[" in context:
        return False
    others = " ".join(each.of(passage) for each in layout.shown if each != layout.referent)
    if is_pronoun(link):
        family = next(family for family in _PRONOUN_FAMILIES if link[0].lower() in family)
        return family.isdisjoint(words(others) + words(layout.referent.of(passage))[:1])
    return is_connective(link) or content(_pointing_phrase(link)).isdisjoint(content(others))


def _pointing_phrase(link: re.Match[str]) -> str:
    """The link with the word after it, which is its noun if it has one."""
    return link[0] + "".join(re.findall(r"^ [\w-]+", link.string[link.end() :]))


async def _margin(job: Job, layout: _Layout) -> float:
    """How much better the sentence follows its referent than any other, plus how much the next sentence misses it."""
    passage, removed, referent = job.passage, layout.removed, layout.referent

    async def fit(before: list[Span], sentence: Span, length: int) -> float:
        opening = " ".join(sentence.of(passage).split()[:length])
        return (await job.backends.rate(" ".join(each.of(passage) for each in before), [f" {opening}"]))[0]

    # A later place is read from the referent on, since a link can reach back over a sentence.
    fits = {
        last: await fit([each for each in layout.shown if min(referent, last) <= each <= last], removed, _RATED_WORDS)
        for last in filter(None, layout.before_marks)
    }
    margin = fits.pop(referent) - max(fits.values())
    following = next((each for each in layout.shown if each > removed), None)
    if following is None or margin < _HOPELESS_MARGIN:
        return margin
    missed = await fit([removed], following, _NEXT_WORDS) - await fit([referent], following, _NEXT_WORDS)
    return margin + max(missed, 0)


def _candidate(job: Job, layout: _Layout, margin: float) -> Candidate:
    wrong = [place for place in range(len(_MARKS)) if place != layout.key]
    return Candidate(
        type="insertion",
        question=_STEMS.get(job.exam.name, _STEM).format(layout.removed.of(job.passage)),
        key=_OPTIONS[layout.key],
        wrong=tuple(_OPTIONS[place] for place in wrong),
        order=_OPTIONS,
        excerpt=_marked(job.passage, layout),
        context=layout.context,
        hidden=(layout.removed,),
        evidence=layout.removed,
        reasons=tuple(_reason(job.passage, layout, place) for place in [layout.key, *wrong]),
        merit=min(0.7 + margin / 25, 1.0) - (_flaws(job, layout) + 1 / _KEY_WEIGHTS[layout.key]) / 5,
    )


def _marked(passage: str, layout: _Layout) -> str:
    marks = dict(zip(layout.before_marks, _MARKS, strict=True))
    pieces, read = [f"{marks[None]} "] if None in marks else [], layout.context.start
    for sentence in layout.shown:
        pieces.append(passage[read : sentence.end] + (f" {marks[sentence]}" if sentence in marks else ""))
        read = layout.removed.end if sentence == layout.referent else sentence.end
    return "".join(pieces)


def _reason(passage: str, layout: _Layout, place: int) -> str:
    link = f"“{layout.link[0]}”"
    if place == layout.key:
        verb = "ties the sentence to" if is_connective(layout.link) else "points back to"
        return f"{link} {verb} what comes just before this place: {layout.referent.of(passage)}"
    if place < layout.key:
        return f"This is too early: the sentence that {link} follows on from has not come yet."
    return f"This is too late: other text would cut {link} off from the sentence that it follows on from."
