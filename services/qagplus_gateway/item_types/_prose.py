"""Runs of whole sentences around a window, and the words that tie a sentence to the one before it."""

import re
from itertools import groupby

from qagplus.passage.lines import LIST_MARKER, ends_sentence
from qagplus.sentences import Span, sentence_spans
from qagplus_gateway.attempts import Attempt

_REACH_CHARACTERS = 800
_CONNECTIVE = re.compile(
    r"(?:However|Nevertheless|Nonetheless|Even so|Instead|Rather|Conversely|(?:In|By) contrast|On the other hand"
    r"|On the contrary|Alternatively|Otherwise|For (?:example|instance)|In other words|That is"
    r"|As a (?:result|consequence))(?=,)|(?:But|Yet|Thus|Therefore|Hence|Consequently)\b"
)
_INNER_CONNECTIVE = re.compile(r"(?<=, )(?:however|for example|for instance|by contrast|in turn)(?=,)|\btherefore\b")
_POINTER = re.compile(
    r"\b(?:[Tt]hese|[Tt]his(?! (?:week|month|year|morning|afternoon|evening|summer|winter|spring|autumn|\w+day)\b)"
    r"|[Ss]uch(?! as| that)(?: an?\b)?|[Tt]he (?:former|latter))\b"
    r"|^(?:That(?! the | an? | some)|Those(?! who| of| with| that)|Both(?!.* and )|Neither(?!.* nor ))\b"
)
_PRONOUN = re.compile(
    r"(?:He|She|They|His|Her|Their|Its"
    # An "it" that stands for a later clause points at nothing.
    r"|It(?! (?:[\w,]+ ){1,5}(?:that|to|whether|how|why|who|when|until)\b))\b"
)
_CARRIES_ON = re.compile(
    r"(?:And|Or|So|Also|Then|Thereafter|Later|Moreover|Furthermore|In addition|In fact|Indeed|Finally|Meanwhile"
    r"|Similarly|Likewise|Another|Others?|Second|Third)\b"
    r"|.*?(?:, (?:he|she|they) \w+,|\b(?:nonetheless|nevertheless|likewise)\b)"
)
_OPENING_WORDS = 7


def runs(passage: str, attempt: Attempt) -> list[list[Span]]:
    """The window's paragraphs as sentences in a row, broken at headings, list items and text that an item hides."""
    asked = attempt.window.sentences
    first, last = max(asked[0].start - _REACH_CHARACTERS, 0), asked[-1].end + _REACH_CHARACTERS
    hidden = [piece for item in attempt.taken for piece in item.hidden]
    sentences: list[Span | None] = []
    for line in re.compile(".+").finditer(passage, first, last):
        is_prose = any(Span(*line.span()).overlaps(each) for each in asked) and not LIST_MARKER.match(line[0])
        for sentence in (span.shifted(line.start()) for span in sentence_spans(line[0])):
            cut_off = (first and sentence.start <= first + 1) or sentence.end >= last - 1
            whole = is_prose and not cut_off and ends_sentence(sentence.of(passage))
            sentences.append(sentence if whole and not any(map(sentence.overlaps, hidden)) else None)
    return [list(filter(None, run)) for whole, run in groupby(sentences, bool) if whole]


def backward_link(sentence: str) -> re.Match[str] | None:
    """The word near the start that needs an earlier sentence, if there is one."""
    opening = len(" ".join(sentence.split(" ")[:_OPENING_WORDS]))
    inner = (match for pattern in (_POINTER, _INNER_CONNECTIVE) if (match := pattern.search(sentence)))
    return (
        _CONNECTIVE.match(sentence) or _PRONOUN.match(sentence) or next((m for m in inner if m.start() < opening), None)
    )


def can_open(sentence: str) -> bool:
    """Whether an excerpt may start with it."""
    return not (backward_link(sentence) or _CARRIES_ON.match(sentence) or sentence[0] in '"“')


def is_connective(link: re.Match[str]) -> bool:
    return link.re in (_CONNECTIVE, _INNER_CONNECTIVE)


def is_pronoun(link: re.Match[str]) -> bool:
    return link.re is _PRONOUN


def starts_paragraph(passage: str, sentence: Span) -> bool:
    return not sentence.start or passage[sentence.start - 1] == "\n"


def closes_its_quotes(text: str) -> bool:
    return not re.search('["“”]', re.sub(r'“[^“”]*”|(?<![^\s(—])"[^"]*"', "", text))
