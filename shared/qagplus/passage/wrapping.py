"""Undoes hard wraps: decides which line breaks end a paragraph."""

import re
from itertools import pairwise
from statistics import median

from qagplus.passage.hyphens import LineJoiner
from qagplus.passage.lines import BULLETS, HEADER_FIELD, LIST_MARKER, ends_sentence

_NARROWEST = 20
_WIDEST = 200
_DANGLING = re.compile(r" (?:the|an?|of|and|or|to|with|from|by|at|for|in|on|that)$")


def unwrap(text: str) -> list[str]:
    """The paragraphs of `text`, with single spaces. A blank line always ends one."""
    lines = [line.rstrip() for line in text.split("\n")]
    margin = _margin(lines)
    paragraphs: list[list[str]] = []
    for above, line in pairwise(["", *lines]):
        if above and line and _continues(paragraphs[-1][0], above, line, margin):
            paragraphs[-1].append(" ".join(line.split()))
        elif line:
            paragraphs.append([" ".join(line.split())])
    joiner = LineJoiner(text)
    return [joiner.join(paragraph) for paragraph in paragraphs]


def _reach(above: str, line: str) -> int:
    """How long `above` would be with the next word on it."""
    return len(above) + 1 + len(line.split(maxsplit=1)[0])


def _breaks_mid_sentence(above: str, line: str) -> bool:
    start = line.lstrip()
    if _reach(above, line) < _NARROWEST or ends_sentence(above) or above.endswith(":") or LIST_MARKER.match(start):
        return False
    first_word = start.split(maxsplit=1)[0]
    return (first_word.islower() and first_word[0].isalpha() and "@" not in first_word) or bool(
        _DANGLING.search(above[-8:])
    )


def _margin(lines: list[str]) -> range:
    """The reaches at which this text wraps, learnt from the breaks that cannot be anything else."""
    pairs = [(above, line) for above, line in pairwise(lines) if above and line and len(above) <= _WIDEST]
    wraps = [pair for pair in pairs if _breaks_mid_sentence(*pair)]
    # Text in capitals gives no such sign.
    wraps = wraps or [pair for pair in pairs if pair[0].isupper() and pair[1].isupper() and len(pair[0]) > 55]
    if not wraps:
        return range(0)
    typical = median(_reach(*pair) for pair in wraps)
    wraps = [pair for pair in wraps if _reach(*pair) >= 0.8 * typical]
    longest = max(len(above) for above, _ in wraps)
    return range(min(longest + 1, *(_reach(*pair) for pair in wraps)), int(1.25 * typical) + 1)


def _continues(first: str, above: str, line: str, margin: range) -> bool:
    """Whether `line` carries on the paragraph that runs from `first` to `above`."""
    start = line.lstrip()
    if start[0] in BULLETS or (HEADER_FIELD.match(start) and start[0].isupper()):
        return False
    full = len(above) < margin.stop and _reach(above, line) >= margin.start
    if LIST_MARKER.match(start):
        # Prose can wrap just before a dash or "22. ".
        return full and not (LIST_MARKER.match(first) or ends_sentence(above) or above.endswith(":"))
    if _breaks_mid_sentence(above, line):
        return True
    indented = len(line) - len(start) > len(above) - len(above.lstrip())
    return full and not (indented and ends_sentence(above) and not LIST_MARKER.match(first))
