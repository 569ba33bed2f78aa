"""Joins the lines of a paragraph, mending words that a line end divided."""

import re
from functools import cached_property
from itertools import pairwise

from qagplus.passage.english import WORD, dictionary

_HYPHENS = "-\u2010"
_LONGEST_WORD = 50


class LineJoiner:
    """Tells "sedi-ment" from "well-known" by the rest of the text, then by a dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    def join(self, lines: list[str]) -> str:
        return "".join(self._ending(above, line) for above, line in pairwise(lines)) + lines[-1]

    @cached_property
    def _spellings(self) -> set[str]:
        return set(re.findall(r"\w+(?:-\w+)*", self._text.lower()))

    def _ending(self, above: str, line: str) -> str:
        """`above`, ready to have `line` appended."""
        if above[-1] not in _HYPHENS + "–—" or above[-2:-1] in ("", " "):
            return above + " "
        left, right = WORD.match(above[-2:-_LONGEST_WORD:-1]), WORD.match(line)
        if above[-1] not in _HYPHENS or not left or not right:
            return above
        head, tail = left[0][::-1], right[0]
        if self._is_one_word(head, tail):
            return above[:-1]
        # "pre- and post-war"
        return above + " " if line.startswith(("and ", "or ")) else above

    def _is_one_word(self, head: str, tail: str) -> bool:
        if tail[0].isupper() != (head.isupper() and len(head) > 1):
            return False
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._spellings:
            return False
        if head + tail in self._spellings or head + tail in dictionary():
            return True
        return tail not in ("and", "or") and not (head in dictionary() and tail in dictionary())
