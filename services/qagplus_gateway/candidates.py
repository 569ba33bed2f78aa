"""An item on its way into a quiz, and when two of them cannot stand together."""

from dataclasses import dataclass

from qagplus.sentences import Span
from qagplus.v1.common_pb2 import Item
from qagplus.words import contains, content, presence, similarity


@dataclass(frozen=True)
class Candidate:
    question: str
    key: str
    evidence: Span
    answer: str = ""
    """The passage's own words for the key."""
    wrong: tuple[str, ...] = ()
    context: Span = Span(0, 0)  # noqa: RUF009
    """The text that it was written from, and that its excerpt shows."""
    merit: float = 0.0
    """From 0 to 1: how likely the checks find it that a teacher would use it."""
    type: str = "factual"
    excerpt: str = ""
    hidden: tuple[Span, ...] = ()
    order: tuple[str, ...] = ()
    """The options, where they have an order of their own."""
    reasons: tuple[str, ...] = ()
    """For the key and then each wrong option. Without them, reasons are found from the words that options share."""
    typed_answers: tuple[str, ...] = ()

    @classmethod
    def from_item(cls, item: Item) -> "Candidate":
        key = next((option.text for option in item.options if option.correct), "")
        return cls(item.question, key, Span(item.evidence.start, item.evidence.end))


def clash(first: Candidate, second: Candidate) -> str | None:
    """Why the two cannot be in one quiz, if they cannot."""
    same_sentence = first.evidence.overlaps(second.evidence)
    same_answer = any(similarity(left, right) >= 0.6 for left in _answers(first) for right in _answers(second))
    if similarity(first.question, second.question) >= (0.4 if same_sentence or same_answer else 0.8):
        return "repeat"
    if same_sentence and same_answer:
        return "repeat"
    return "gives_away" if _gives_away(first, second) or _gives_away(second, first) else None


def _answers(candidate: Candidate) -> list[str]:
    return [text for text in (candidate.key, candidate.answer) if text]


def _gives_away(teller: Candidate, other: Candidate) -> bool:
    """Whether one item's stem holds the other's answer, beside enough of its question to tie the two."""
    told = f"{teller.question} {teller.key}"
    related = teller.evidence.overlaps(other.evidence) or presence(other.question, told) >= 0.4
    for answer in _answers(other):
        telling = content(answer) - content(other.question)
        if related and (
            contains(teller.question, answer) or len(telling & content(teller.question)) > len(telling) / 2
        ):
            return True
    return False
