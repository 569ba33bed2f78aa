"""Means with 95% intervals that allow for several outcomes coming from one text."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, sqrt
from statistics import fmean

from scipy.stats import beta, t

Outcomes = Iterable[tuple[str, float]]
"""Each after the name of its text."""
_TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None
    high: float | None
    """One text gives no interval."""
    count: int
    texts: int


def percentage(outcomes: Outcomes) -> Estimate | None:
    """Of outcomes from 0 to 1, with Korn and Graubard's interval: Clopper-Pearson at the effective sample size."""
    if not (groups := _by_text(outcomes)):
        return None
    share, variance, count = _moments(groups)
    if len(groups) < 2:
        return Estimate(100 * share, None, None, count, 1)
    size = min(count, share * (1 - share) / variance if variance and 0 < share < 1 else inf)
    size *= (t.isf(_TAIL, count - 1) / t.isf(_TAIL, len(groups) - 1)) ** 2
    hits, misses = share * size, (1 - share) * size
    low = beta.ppf(_TAIL, hits, misses + 1) if hits else 0
    high = beta.isf(_TAIL, hits + 1, misses) if misses else 1
    return Estimate(100 * share, 100 * float(low), 100 * float(high), count, len(groups))


def mean(outcomes: Outcomes, least: float, most: float) -> Estimate | None:
    """With Student's interval, cut to the possible values. Texts that all agree give none, rather than a point."""
    if not (groups := _by_text(outcomes)):
        return None
    value, variance, count = _moments(groups)
    if variance < 1e-18:
        return Estimate(value, None, None, count, len(groups))
    half = float(t.isf(_TAIL, len(groups) - 1)) * sqrt(variance)
    return Estimate(value, max(value - half, least), min(value + half, most), count, len(groups))


def difference(first: Outcomes, second: Outcomes) -> Estimate | None:
    """In percentage points, paired: each text that has both kinds of outcome counts once."""
    left, right = _by_text(first), _by_text(second)
    return mean(((text, 100 * (fmean(left[text]) - fmean(right[text]))) for text in left if text in right), -100, 100)


def _by_text(outcomes: Outcomes) -> dict[str, list[float]]:
    groups = defaultdict(list)
    for text, outcome in outcomes:
        groups[text].append(outcome)
    return groups


def _moments(groups: dict[str, list[float]]) -> tuple[float, float, int]:
    """The mean, its cluster-robust variance, and the number of outcomes."""
    count, texts = sum(map(len, groups.values())), len(groups)
    value = sum(map(sum, groups.values())) / count
    squares = sum((sum(group) - value * len(group)) ** 2 for group in groups.values())
    return value, texts / (texts - 1) * squares / count**2 if texts > 1 else 0, count
