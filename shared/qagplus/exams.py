"""The exams that a quiz can be modelled on."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Exam:
    name: str
    title: str
    mix: Mapping[str, int]
    """Item types, and how many of ten items each gets."""
    excerpt_words: tuple[int, int] = (25, 150)
    """The least and the most words in an item's own text."""
    excerpts_only: bool = False
    """Whether every item has its own text, and the passage is not shown."""


NO_EXAM = Exam("", "General reading", {"factual": 5, "vocabulary": 4, "negative": 1})
EXAMS = {
    exam.name: exam
    for exam in (
        Exam("toefl", "TOEFL, since 2026", {"factual": 4, "vocabulary": 4, "negative": 1, "complete_words": 1}),
        Exam("toefl-classic", "TOEFL, until 2025", {"factual": 4, "vocabulary": 4, "negative": 1, "insertion": 1}),
        Exam("sat", "SAT", {"grammar": 4, "transition": 2, "vocabulary": 2, "factual": 2}, excerpts_only=True),
        Exam("act", "ACT", {"factual": 4, "grammar": 3, "vocabulary": 2, "transition": 1}),
        Exam("ielts", "IELTS", {"factual": 7, "vocabulary": 2, "negative": 1}),
        Exam(
            "toeic",
            "TOEIC",
            {"factual": 3, "grammar": 3, "transition": 1, "vocabulary": 1, "negative": 1, "insertion": 1},
            excerpt_words=(8, 150),
        ),
    )
}
