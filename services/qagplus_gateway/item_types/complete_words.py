"""Complete the Words: after an intact first sentence, every second word loses its second half until ten are cut."""

import asyncio
import random
import re
from dataclasses import dataclass

from qagplus import limits
from qagplus.quantities import quantity
from qagplus.sentences import Span
from qagplus.words import STOP_WORDS, words
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._gaps import is_shown
from qagplus_gateway.item_types._prose import can_open, closes_its_quotes, runs, starts_paragraph
from qagplus_gateway.item_types._rivals import kept_letters, rivals

HIDES_TEXT = True
_STEM = "Fill in the missing letters in the {}."
_GAPS = 10
_LEAST_WORDS, _MOST_WORDS = 65, 105
_MOST_CHARACTERS = 1_000
_GAPPED_WORDS = 34
"""The ten gaps lie within this many words, or the pattern is lost."""
_MOST_REPEATS = 2
_MOST_RIVALS = 2 * limits.SCORED_OPTIONS - 1
_WORDS_BEFORE, _WORDS_AFTER = 10, 4
_CLEAR_MARGIN = 7.5
"""In log-probability. A rival this far behind on the words before it needs no reading of the words after."""
_LEAST_MARGIN = 5.5
_BUDGET_WORDS = 440
"""No new gap is checked once the model has read this much, which keeps an item to about 600 tokens."""
_PLAIN_WORD = re.compile(r"""["“‘(]*([a-z]+)[.,;:!?"”)]*""")


@dataclass(frozen=True)
class _Word:
    """One that the rules allow to be cut."""

    place: int
    """Counted in words from the end of the first sentence."""
    text: str
    span: Span
    rivals: list[str]

    @property
    def missing(self) -> Span:
        return Span(self.span.start + kept_letters(self.text), self.span.end)


@dataclass(frozen=True)
class _Excerpt:
    sentences: list[Span]
    span: Span
    words: list[_Word]


async def write(job: Job, attempt: Attempt) -> Outcome:
    """One excerpt a call: a window has room for no more."""
    # The dictionary takes a moment to load.
    excerpts = await asyncio.to_thread(_excerpts, job.passage, attempt)
    if not excerpts:
        return Outcome()
    chooser = random.Random(attempt.seed)
    excerpt = max(excerpts, key=lambda each: _promise(job.passage, each) + chooser.random() / 10)
    gaps = await _checked_pattern(job, excerpt)
    return Outcome(tried=[excerpt.span]).add([_candidate(job.passage, excerpt, gaps) if gaps else "doubtful_words"])


def _excerpts(passage: str, attempt: Attempt) -> list[_Excerpt]:
    found = []
    for run in runs(passage, attempt):
        for number, first in enumerate(run):
            opens = first in attempt.window.sentences and can_open(first.of(passage))
            if opens and (sentences := _long_enough(passage, run[number:])):
                span = Span(first.start, sentences[-1].end)
                if span not in attempt.tried and "_" not in span.of(passage):
                    found.append(_Excerpt(sentences, span, _cuttable(passage, attempt, span, first.end)))
    return [excerpt for excerpt in found if _pattern(excerpt.words)]


def _long_enough(passage: str, sentences: list[Span]) -> list[Span]:
    """The fewest of them that make an excerpt, if any do."""
    for count, last in enumerate(sentences[1:], 2):
        text = passage[sentences[0].start : last.end]
        if len(text.split()) > _MOST_WORDS or len(text) > _MOST_CHARACTERS:
            break
        if len(text.split()) >= _LEAST_WORDS and closes_its_quotes(text):
            return sentences[:count]
    return []


def _cuttable(passage: str, attempt: Attempt, excerpt: Span, start: int) -> list[_Word]:
    nearby, found = set(words(excerpt.of(passage))), []
    pieces = list(re.compile(r"\S+").finditer(passage, start, excerpt.end))
    for place, piece in enumerate(pieces[:-_WORDS_AFTER][:_GAPPED_WORDS]):
        if (plain := _PLAIN_WORD.fullmatch(piece[0])) and not _is_number(plain[1]):
            span, others = Span(*plain.span(1)).shifted(piece.start()), rivals(plain[1], nearby)
            if others is not None and len(others) <= _MOST_RIVALS and not is_shown(attempt, span):
                found.append(_Word(place, plain[1], span, others))
    return found


def _is_number(word: str) -> bool:
    return word in ("hundred", "thousand", "million", "billion") or quantity(word) is not None


def _pattern(cuttable: list[_Word]) -> list[_Word]:
    """Every second word, moving on by one past each that cannot be cut. Empty if ten do not fit."""
    gaps: list[_Word] = []
    for word in cuttable:
        follows_whole_word = word.place > (gaps[-1].place + 1 if gaps else 0)
        if follows_whole_word and sum(gap.text == word.text for gap in gaps) < _MOST_REPEATS:
            gaps.append(word)
    return gaps[:_GAPS] if len(gaps) >= _GAPS else []


async def _checked_pattern(job: Job, excerpt: _Excerpt) -> list[_Word]:
    """Empty if too many words are doubtful, or the budget runs out."""
    reader, cuttable, checked = _Reader(job, excerpt.span), list(excerpt.words), 0
    while (gaps := _pattern(cuttable)) and checked < _GAPS:
        if reader.words_read > _BUDGET_WORDS:
            return []
        if await reader.rules_out_rivals(gaps[checked]):
            checked += 1
        else:
            cuttable.remove(gaps[checked])
    return gaps


@dataclass
class _Reader:
    job: Job
    excerpt: Span
    words_read: int = 0

    async def rules_out_rivals(self, word: _Word) -> bool:
        """Most rivals fail on the words before the gap. Only the rest are read with the words after it."""
        if not word.rivals:
            return True
        close = await self._within(_CLEAR_MARGIN, word, word.rivals, "")
        after = re.match(rf"\S*(?:\s+\S+){{0,{_WORDS_AFTER}}}", self.job.passage[word.span.end : self.excerpt.end])
        if len(close) >= limits.SCORED_OPTIONS:
            return False
        return not close or not await self._within(_LEAST_MARGIN, word, close, after[0] if after else "")

    async def _within(self, margin: float, word: _Word, others: list[str], after: str) -> list[str]:
        *before, opening = re.split(r"\s+", self.job.passage[self.excerpt.start : word.span.start])[
            -_WORDS_BEFORE - 1 :
        ]
        endings, scores = [f" {opening}{each}{after}" for each in [word.text, *others]], []
        for first in range(0, len(endings), limits.SCORED_OPTIONS):
            batch = endings[first : first + limits.SCORED_OPTIONS]
            scores += await self.job.backends.rate(" ".join(before), batch)
            self.words_read += len(before) + len("".join(batch).split())
        return [rival for rival, score in zip(others, scores[1:], strict=True) if scores[0] - score < margin]


def _promise(passage: str, excerpt: _Excerpt) -> float:
    """Before any rating. Fewer rivals cost less, and leave fewer words in doubt."""
    gaps = _pattern(excerpt.words)
    return _merit(passage, excerpt, gaps) - sum(len(gap.rivals) for gap in gaps) / 150


def _merit(passage: str, excerpt: _Excerpt, gaps: list[_Word]) -> float:
    """Best when it opens a paragraph and stays in it, keeps to the pattern, and tests more than small words."""
    skipped = gaps[-1].place + 1 - 2 * _GAPS
    small = sum(gap.text in STOP_WORDS for gap in gaps)
    flaws = 3 * (not starts_paragraph(passage, excerpt.span)) + ("\n" in excerpt.span.of(passage))
    return max(1 - 0.02 * skipped - 0.05 * (flaws + max(small - 5, 0)), 0)


def _candidate(passage: str, excerpt: _Excerpt, gaps: list[_Word]) -> Candidate:
    hidden, letters = tuple(gap.missing for gap in gaps), list(excerpt.span.of(passage))
    for start, end in (piece.shifted(-excerpt.span.start) for piece in hidden):
        letters[start:end] = "_" * (end - start)
    gapped = [sentence for sentence in excerpt.sentences if any(map(sentence.overlaps, hidden))]
    return Candidate(
        type="complete_words",
        question=_STEM.format("text" if "\n" in letters else "paragraph"),
        key="",
        typed_answers=tuple(piece.of(passage) for piece in hidden),
        excerpt="".join(letters),
        context=excerpt.span,
        hidden=hidden,
        evidence=Span(gapped[0].start, gapped[-1].end),
        merit=_merit(passage, excerpt, gaps),
    )
