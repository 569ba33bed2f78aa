"""Undoes hard wraps: decides which line breaks end a paragraph."""

import re
from itertools import pairwise
from statistics import median

from qagplus.passage.hyphens import LineJoiner
from qagplus.passage.lines import BULLETS, HEADER_FIELD, LIST_MARKER, ends_sentence

_NARROWEST = 20
_WIDEST = 200
_DANGLING = re.compile(r" (?:the|an?|of|and|or|to|with|from|by|at|for|in|on|that)$|\w-$")


def unwrap(text: str) -> list[str]:
    """The paragraphs of `text`, with single spaces. A blank line always ends one."""
    lines = [line.rstrip() for line in text.split("\n")]
    margin = _margin(lines)
    left_margin = min((_indent(line) for above, line in pairwise(lines) if above and line), default=0)
    paragraphs: list[list[str]] = []
    for above, line in pairwise(["", *lines]):
        if not line:
            continue
        # A paragraph's first line may itself be indented, so it shows no margin.
        indented = _indent(line) > (_indent(above) if above and len(paragraphs[-1]) > 1 else left_margin)
        full = len(above) < margin.stop and _reach(above, line) >= margin.start
        if not above or not continues(paragraphs[-1][0], above, line, full=full, indented=indented):
            paragraphs.append([])
        paragraphs[-1].append(" ".join(line.split()))
    joiner = LineJoiner(text)
    return [joiner.join(paragraph) for paragraph in paragraphs]


def continues(first: str, above: str, line: str, *, full: bool, indented: bool) -> bool:
    """Whether `line` carries on the paragraph that runs from `first` to `above`.

    `full` says that `above` had no room for another word, and `indented` that `line` starts further right.
    """
    start = line.lstrip()
    if start[0] in BULLETS or (HEADER_FIELD.match(start) and start[0].isupper()):
        return False
    if LIST_MARKER.match(start):
        # Prose can wrap just before a dash or "22. ".
        return full and not (LIST_MARKER.match(first) or ends_sentence(above) or above.endswith(":"))
    if breaks_mid_sentence(above, line):
        return True
    return full and not (indented and ends_sentence(above) and not LIST_MARKER.match(first))


def _reach(above: str, line: str) -> int:
    """How long `above` would be with the next word on it."""
    return len(above) + 1 + len(line.split(maxsplit=1)[0])


def breaks_mid_sentence(above: str, line: str) -> bool:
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
    wraps = [pair for pair in pairs if breaks_mid_sentence(*pair)]
    # Text in capitals gives no such sign.
    wraps = wraps or [pair for pair in pairs if pair[0].isupper() and pair[1].isupper() and len(pair[0]) > 55]
    if not wraps:
        return range(0)
    typical = median(_reach(*pair) for pair in wraps)
    wraps = [pair for pair in wraps if _reach(*pair) >= 0.8 * typical]
    longest = max(len(above) for above, _ in wraps)
    return range(min(longest + 1, *(_reach(*pair) for pair in wraps)), int(1.25 * typical) + 1)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
