"""Finds the sentences of English text, as offsets."""

import re
from itertools import pairwise
from typing import NamedTuple


class Span(NamedTuple):
    """A range of code points; `end` is exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


_BREAK = re.compile(r"""(?<![.!?…])(?P<stop>[.!?…]+)["'”’)\]]* +(?=["'“‘(\[]*(?P<next>\w+))|\n""")
_LAST_WORD = re.compile(r"[\w.]*$")
_NEVER_FINAL = re.compile(r"Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Col|Capt|Lt|Sgt|Rev|Sen|Rep|Gov|Hon|Messrs|vs|cf|e\.g|i\.e")
_SOMETIMES_FINAL = re.compile(
    r"(\w{1,2}\.)+\w|[A-ZÀ-Þ]|Jr|Sr|Inc|Ltd|Co|Corp|Bros|Univ|Dept|Ave|Rd|Nos?|Figs?|Ext|Vol|vol|pp?|ca?|al|etc|approx"
    r"|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat"
)
_OPENER = re.compile(
    r"The|An?|This|That|These|Those|There|It|Its|He|His|She|Her|They|Their|We|Our|You|Your|I|In|On|At|By|For|As|If"
    r"|But|And|Yet|However|When|While|After|Before|Although|Since|Some|Many|Most|Please|Mr|Mrs|Ms|Dr"
)


def sentence_spans(text: str) -> list[Span]:
    """Every sentence, without the white space around it. A line break always ends one."""
    cuts = [0, *(match.end() for match in _BREAK.finditer(text) if _ends_sentence(match)), len(text)]
    spans = []
    for start, end in pairwise(cuts):
        piece = text[start:end]
        if piece.strip():
            spans.append(Span(end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def _ends_sentence(match: re.Match[str]) -> bool:
    following = match["next"]
    if following is None:
        return True
    if following[0].islower():
        return False
    if match[0].rstrip() != ".":
        return True
    before = match.string[max(0, match.start() - 12) : match.start()]
    word = _LAST_WORD.findall(before)[0]
    if _NEVER_FINAL.fullmatch(word):
        return False
    if word.lower() in ("a.m", "p.m"):
        return not following.endswith("day") and not following.isupper()
    return not _SOMETIMES_FINAL.fullmatch(word) or bool(_OPENER.fullmatch(following) and len(following) > 1)
