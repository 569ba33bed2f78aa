"""Turns gaps that rules have found into items, where the language model clearly prefers the key."""

import random
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from qagplus.sentences import Span
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._gaps import excerpt_around, filled, is_shown

_MOST_RATED = 3
_WRONG_OPTIONS = 3
_LONGEST_RATED = 900
"""In characters. With an option, this stays within the limit on an ending."""


@dataclass(frozen=True)
class Draft:
    gap: Span
    key: str
    reason: str
    wrong: Mapping[str, str]
    """Wrong options and their reasons, best first. A fourth is not offered, but must fail like the others."""
    sentences: Span
    """The sentences that the student needs."""
    rated: Span
    """The text around the gap that the model reads."""
    margin: float
    """How far each wrong option's log-probability must lie below the key's."""
    promise: float
    """From 0 to 1: how good an item it makes if it passes."""
    answer: str = ""
    """The key, where it is a content word that other items must not show."""


def chooser_for(attempt: Attempt) -> random.Random:
    return random.Random(f"{attempt.seed} {attempt.window.span.start}")


def plain_sentences(passage: str, attempt: Attempt) -> list[Span]:
    """Whole statements without quotations, which need not follow the rules of writing."""
    statement = re.compile(r'[A-Z][^"“”]*[^."“”]\.')
    return [sentence for sentence in attempt.window.sentences if statement.fullmatch(passage, *sentence)]


def are_neighbours(passage: str, first: Span, second: Span) -> bool:
    return second.start == first.end + 1 and passage[first.end] == " "


def nearby(passage: str, gap: Span, within: Span, before: int, after: int) -> Span:
    """The gap with at most so many words on each side."""
    starts = [word.start() for word in re.compile(r"\S+").finditer(passage, within.start, gap.start)]
    ends = [word.end() for word in re.compile(r"\S+").finditer(passage, gap.end, within.end)]
    return Span(min(starts[-before:], default=gap.start), max(ends[:after], default=gap.end))


async def rated_items(job: Job, attempt: Attempt, item_type: str, question: str, drafts: Iterable[Draft]) -> Outcome:
    """Tries the drafts in order, until there are enough items or the model has been asked often enough."""
    outcome = Outcome()
    for draft in drafts:
        if len(outcome.passed) >= attempt.wanted or len(outcome.tried) >= _MOST_RATED:
            break
        is_rateable = len(draft.wrong) >= _WRONG_OPTIONS and len(draft.rated.of(job.passage)) <= _LONGEST_RATED
        if not is_rateable or draft.gap in (*attempt.tried, *outcome.tried):
            continue
        excerpt = _excerpt(job, replace(attempt, taken=(*attempt.taken, *outcome.passed)), draft)
        if excerpt is None:
            continue
        outcome.tried.append(draft.gap)
        key, *others = await ratings(job, draft.rated, draft.gap, [draft.key, *draft.wrong])
        to_spare = key - max(others) - draft.margin
        if to_spare < 0:
            outcome.rejections.append("second_answer")
            continue
        wrong = list(draft.wrong)[:_WRONG_OPTIONS]
        outcome.passed.append(
            Candidate(
                question,
                draft.key,
                next(sentence for sentence in attempt.window.sentences if sentence.overlaps(draft.gap)),
                answer=draft.answer,
                wrong=tuple(wrong),
                context=excerpt,
                merit=draft.promise * min(0.8 + 0.05 * to_spare, 1),
                type=item_type,
                excerpt=filled(job.passage, excerpt, draft.gap),
                hidden=(draft.gap,),
                reasons=(draft.reason, *(draft.wrong[option] for option in wrong)),
            )
        )
    return outcome


def _excerpt(job: Job, attempt: Attempt, draft: Draft) -> Span | None:
    """A text from one paragraph, with no half of a quotation, that keeps clear of other items."""
    passage, needed = job.passage, draft.sentences
    paragraph = tuple(
        sentence
        for sentence in attempt.window.sentences
        if "\n" not in passage[min(sentence.start, needed.start) : max(sentence.end, needed.end)]
    )
    excerpt = excerpt_around(job, replace(attempt, window=replace(attempt.window, sentences=paragraph)), needed)
    if excerpt is None or is_shown(attempt, draft.gap) or len(re.findall('["“”]', excerpt.of(passage))) % 2:
        return None
    return None if any(excerpt.overlaps(piece) for item in attempt.taken for piece in item.hidden) else excerpt


async def ratings(job: Job, rated: Span, gap: Span, fillings: list[str]) -> list[float]:
    """The log-probability of the `rated` text with each filling in its gap."""
    before = job.passage[rated.start : gap.start]
    start, after = before.rstrip(), job.passage[gap.end : rated.end]
    return await job.backends.rate(start, [before[len(start) :] + filling + after for filling in fillings])
