"""Divides a passage into the paragraphs that worksheets number and excerpts are made of."""

import re

from qagplus.sentences import Span, sentence_spans

LONGEST = 3_000
_PIECE = re.compile(rf"\S(?:.{{0,{LONGEST - 2}}}\S)?(?!\S)|\S{{{LONGEST}}}")
_BLANK_LINE = re.compile(r"\n\s*\n")


def paragraph_spans(passage: str) -> list[Span]:
    """Blank lines part paragraphs, or line breaks if there are none. One past LONGEST is parted between sentences."""
    breaks_to_part = 2 if _BLANK_LINE.search(passage.strip()) else 1
    spans: list[Span] = []
    for sentence in sentence_spans(passage):
        for piece in _PIECE.finditer(passage, *sentence):
            start, end = piece.span()
            if (
                spans
                and passage.count("\n", spans[-1].end, start) < breaks_to_part
                and end - spans[-1].start <= LONGEST
            ):
                start = spans.pop().start
            spans.append(Span(start, end))
    return spans
