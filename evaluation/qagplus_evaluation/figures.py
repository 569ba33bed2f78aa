"""Shares with their intervals, and how they are printed."""

from collections.abc import Sequence
from math import sqrt

_Z = 1.96


def share(outcomes: Sequence[float]) -> str:
    """The mean of outcomes from 0 to 1, with its count and 95% Wilson interval."""
    count, hits = len(outcomes), sum(outcomes)
    if not count:
        return "no items"
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return f"{hits / count:.1%} ({round(hits, 1):g} of {count}; {max(centre - half, 0):.1%} to {centre + half:.1%})"


def credit(scores: Sequence[float], key: int) -> float:
    """What picking the highest score earns, with ties split evenly."""
    return (scores[key] == max(scores)) / list(scores).count(max(scores))


def print_figures(figures: dict[str, str]) -> None:
    width = max(map(len, figures))
    for name, value in figures.items():
        print(f"{name:{width}}  {value}")
