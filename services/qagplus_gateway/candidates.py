"""An item on its way into a quiz, and when two of them cannot stand together."""

from dataclasses import dataclass, field

from qagplus.sentences import Span
from qagplus.v1.common_pb2 import BleuTally, Item
from qagplus.words import contains, content, presence, similarity

_ABOUT_FACTS = ("factual", "negative")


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
    unchecked: bool = False
    bleu: BleuTally | None = field(default=None, hash=False)
    stated: tuple[Span, ...] = ()
    """Sentences whose facts it tells or asks for."""
    quoted: tuple[Span, ...] = ()
    """What its stem may quote, apart from the evidence."""

    @classmethod
    def from_item(cls, item: Item) -> "Candidate":
        key = next((option.text for option in item.options if option.correct), "")
        evidence, kind = Span(item.evidence.start, item.evidence.end), item.type or "factual"
        # An item does not say where its excerpt stands, only that the evidence is in it.
        margin = max(len(item.excerpt) - (evidence.end - evidence.start), 0)
        return cls(
            item.question,
            key,
            evidence,
            context=Span(evidence.start - margin, evidence.end + margin),
            type=kind,
            excerpt=item.excerpt,
            hidden=tuple(Span(piece.start, piece.end) for piece in item.hidden),
            stated=(evidence,) if kind in _ABOUT_FACTS else (),
        )

    def shows(self, piece: Span) -> bool:
        """Whether it shows that piece of the passage or rests on it."""
        return any(
            map(piece.overlaps, (self.context,) if self.excerpt else (self.evidence, *self.stated, *self.quoted))
        )


def clash(first: Candidate, second: Candidate) -> str | None:
    """Why the two cannot be in one quiz, if they cannot."""
    if _exposes(first, second) or _exposes(second, first):
        return "shows_hidden_text"
    if first.type == second.type == "factual":
        return _factual_clash(first, second)
    same_stem = (first.question, first.excerpt) == (second.question, second.excerpt)
    same_answer = bool(first.answer) and not {first.answer, first.key}.isdisjoint((second.answer, second.key))
    if first.type == second.type and (same_stem or same_answer or first.evidence.overlaps(second.evidence)):
        return "repeat"
    same_fact = any(left.overlaps(right) for left in first.stated for right in second.stated)
    return "gives_away" if same_fact else None


def _exposes(teller: Candidate, other: Candidate) -> bool:
    """A gapped word, which is its item's `answer`, must not turn up in another's text either."""
    if not other.hidden:
        return False
    told = " ".join((teller.question, teller.key, *teller.wrong, teller.excerpt))
    return any(map(teller.shows, other.hidden)) or contains(told, other.answer)


def _factual_clash(first: Candidate, second: Candidate) -> str | None:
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
    """Whether one item's stem or key holds the other's answer, beside enough of its question to tie the two."""
    told = f"{teller.question} {teller.key}"
    related = teller.evidence.overlaps(other.evidence) or presence(other.question, told) >= 0.4
    for answer in _answers(other):
        telling = content(answer) - content(other.question)
        if related and (contains(told, answer) or len(telling & content(told)) > len(telling) / 2):
            return True
    return False
