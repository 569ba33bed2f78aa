"""Divides a passage into the paragraphs that worksheets number and excerpts are made of."""

import re

from qagplus.sentences import Span, sentence_spans

LONGEST = 3_000
_PIECE = re.compile(rf"\S(?:.{{0,{LONGEST - 2}}}\S)?(?!\S)|\S{{{LONGEST}}}")


def paragraph_spans(passage: str) -> list[Span]:
    """A paragraph is a line. One past LONGEST is parted between sentences."""
    spans: list[Span] = []
    for sentence in sentence_spans(passage):
        for piece in _PIECE.finditer(passage, *sentence):
            start, end = piece.span()
            if spans and "\n" not in passage[spans[-1].end : start] and end - spans[-1].start <= LONGEST:
                start = spans.pop().start
            spans.append(Span(start, end))
    return spans
