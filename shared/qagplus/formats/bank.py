"""Makes each item stand alone, since question banks and decks draw items singly."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from qagplus.formats import markup
from qagplus.formats.items import blanked, left_out, opening_words, stem_of, student_evidence, student_passage
from qagplus.formats.paragraphs import paragraph_spans
from qagplus.formats.quotes import without_telling_reasons
from qagplus.formats.typed import GAP
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import Item, Quiz

# Long enough for a whole TOEFL or IELTS passage.
_WHOLE_PASSAGE = 8_000
_AROUND_EVIDENCE = 600
_OMISSION = "…"


@dataclass(frozen=True)
class Entry:
    """An item with the paragraphs to read for it. `ident` is the same in every export, and unique to the passage.

    Students see its evidence and reasons as feedback, so they hold nothing that another item hides.
    """

    number: int
    ident: str
    item: Item
    reading: list[str]
    evidence: str

    @property
    def name(self) -> str:
        return f"Q{self.number:03} {opening_words(stem_of(self.item))}"

    @property
    def prompt_html(self) -> str:
        return f"{markup.paragraphs(self.reading)}<hr/><p><b>{markup.inline(stem_of(self.item))}</b></p>"

    def typed_prompt_html(self, field: Callable[[int], str]) -> str:
        """The prompt with `field(index)` in each gap. A text box does not show how many letters it takes."""
        # Braces start a field in Moodle. The excerpt comes first, so the stem's underscores are not reached.
        first, *rest = GAP.split(self.prompt_html.replace("{", "&#123;"), maxsplit=len(self.item.typed_answers))
        gaps = (f"{field(index)}<sub>({len(answer)})</sub>" for index, answer in enumerate(self.item.typed_answers))
        text = first + "".join(gap + after for gap, after in zip(gaps, rest, strict=True))
        return f"{text}<p>The number after a gap says how many letters are missing.</p>"

    @property
    def evidence_html(self) -> str:
        return f"<p>Evidence: <i>{markup.inline(self.evidence)}</i></p>" if self.evidence else ""

    @property
    def review_html(self) -> str:
        """The evidence and every option's reason. It names no letter, as options may be shuffled."""
        already_quoted = any(option.correct and self.evidence in option.explanation for option in self.item.options)
        return ("" if already_quoted else self.evidence_html) + "".join(
            f"<p><b>{markup.inline(option.text)}</b><br/>{markup.inline(option.explanation)}</p>"
            for option in sorted(self.item.options, key=lambda option: not option.correct)
            if option.explanation
        )


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:24]


def entries_of(quiz: Quiz) -> tuple[list[Entry], list[str]]:
    """The items that can stand alone, and a sentence for each of the others."""
    passage, whole = student_passage(quiz), quiz.passage
    spans = paragraph_spans(passage)
    passage_digest = digest(whole)
    seen: Counter[str] = Counter()
    entries, skipped = [], []
    for number, (item, place) in enumerate(zip(without_telling_reasons(quiz), student_evidence(quiz), strict=True), 1):
        others = [*quiz.items[: number - 1], *quiz.items[number:]]
        evidence = "".join(blanked(whole, others, Span(item.evidence.start, item.evidence.end))).strip()
        if item.excerpt:
            reading = [item.excerpt]
        elif len(passage) <= _WHOLE_PASSAGE:
            reading = [span.of(passage) for span in spans]
        elif evidence:
            reading = _paragraphs_near(passage, spans, place)
        else:
            skipped.append(left_out(number, "it has no evidence to show which part of this long passage it needs"))
            continue
        identity = item.id or item.question
        seen[identity] += 1
        entries.append(Entry(number, digest(f"{passage_digest} {seen[identity]} {identity}"), item, reading, evidence))
    return entries, skipped


def _paragraphs_near(passage: str, spans: list[Span], evidence: Span) -> list[str]:
    around = Span(evidence.start - _AROUND_EVIDENCE, evidence.end + _AROUND_EVIDENCE)
    near = [span for span in spans if span.overlaps(around)]
    before = [_OMISSION] if near[0] != spans[0] else []
    after = [_OMISSION] if near[-1] != spans[-1] else []
    return [*before, *(span.of(passage) for span in near), *after]
