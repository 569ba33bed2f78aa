"""Makes each item stand alone, since question banks and decks draw items singly."""

from collections import Counter
from dataclasses import dataclass
from hashlib import sha256

from qagplus.formats import markup
from qagplus.formats.items import evidence_of, key_of, left_out, opening_words
from qagplus.formats.paragraphs import paragraph_spans
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import Item, Quiz

# Long enough for a whole TOEFL or IELTS passage.
_WHOLE_PASSAGE = 8_000
_AROUND_EVIDENCE = 600
_OMISSION = "…"


@dataclass(frozen=True)
class Entry:
    """An item with the paragraphs to read for it. `ident` is the same in every export, and unique to the passage."""

    number: int
    ident: str
    item: Item
    reading: list[str]
    evidence: str

    @property
    def name(self) -> str:
        return f"Q{self.number:03} {opening_words(self.item.question)}"

    @property
    def prompt_html(self) -> str:
        return f"{markup.paragraphs(self.reading)}<hr/><p><b>{markup.inline(self.item.question)}</b></p>"

    @property
    def evidence_html(self) -> str:
        return f"<p>Evidence: <i>{markup.inline(self.evidence)}</i></p>" if self.evidence else ""

    @property
    def review_html(self) -> str:
        """The evidence and every option's reason. It names no letter, as options may be shuffled."""
        already_quoted = self.evidence in key_of(self.item)[1].explanation
        return ("" if already_quoted else self.evidence_html) + "".join(
            f"<p><b>{markup.inline(option.text)}</b><br/>{markup.inline(option.explanation)}</p>"
            for option in sorted(self.item.options, key=lambda option: not option.correct)
            if option.explanation
        )


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:24]


def entries_of(quiz: Quiz) -> tuple[list[Entry], list[str]]:
    """The items that can stand alone, and a sentence for each of the others."""
    spans = paragraph_spans(quiz.passage)
    passage_digest = digest(quiz.passage)
    seen: Counter[str] = Counter()
    entries, skipped = [], []
    for number, item in enumerate(quiz.items, 1):
        evidence = evidence_of(quiz, item)
        if len(quiz.passage) <= _WHOLE_PASSAGE:
            reading = [span.of(quiz.passage) for span in spans]
        elif evidence:
            reading = _excerpt(quiz.passage, spans, item)
        else:
            skipped.append(left_out(number, "it has no evidence to show which part of this long passage it needs"))
            continue
        identity = item.id or item.question
        seen[identity] += 1
        entries.append(Entry(number, digest(f"{passage_digest} {seen[identity]} {identity}"), item, reading, evidence))
    return entries, skipped


def _excerpt(passage: str, spans: list[Span], item: Item) -> list[str]:
    around = Span(item.evidence.start - _AROUND_EVIDENCE, item.evidence.end + _AROUND_EVIDENCE)
    near = [span for span in spans if span.overlaps(around)]
    before = [_OMISSION] if near[0] != spans[0] else []
    after = [_OMISSION] if near[-1] != spans[-1] else []
    return [*before, *(span.of(passage) for span in near), *after]
