"""Finds the paragraphs in a PDF's lines, and leaves out running heads and page numbers."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from qagplus.documents.pdf_lines import Line
from qagplus.passage.hyphens import LineJoiner
from qagplus.passage.lines import PAGE_NUMBER, ends_sentence
from qagplus.passage.wrapping import breaks_mid_sentence, continues

_NEIGHBOURS = 8
_SURELY_WRAPPED_CHARACTERS = 70


def paragraphs(pages: list[list[Line]]) -> list[str]:
    leading = _leading(pages)
    lines = _without_running_heads(pages, leading)
    found: list[list[Line]] = []
    for index, line in enumerate(lines):
        if index and _carries_on(found[-1], lines, index, leading):
            found[-1].append(line)
        elif (interrupted := _interrupted(found, line)) is not None:
            found.append([*found.pop(interrupted), line])
        else:
            found.append([line])
    joiner = LineJoiner("\n".join(line.text for line in lines))
    return [joiner.join([line.text for line in paragraph]) for paragraph in found]


def _leading(pages: list[list[Line]]) -> float:
    """The distance between the lines of a paragraph, in font sizes."""
    distances = [
        (line.baseline - above.baseline) / line.size
        for page in pages
        for above, line in pairwise(page)
        if line.baseline > above.baseline and breaks_mid_sentence(above.text, line.text)
    ]
    return median(distances) if distances else 1.3


def _set_apart(one: Line, other: Line, leading: float) -> bool:
    return abs(one.baseline - other.baseline) > 1.2 * leading * one.size


def _without_running_heads(pages: list[list[Line]], leading: float) -> list[Line]:
    def pattern(line: Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    edges = set()
    for page in pages:
        downwards = sorted(page, key=lambda line: line.baseline)
        edges |= {*_edge(downwards, leading), *_edge(downwards[::-1], leading)}
    repeats = Counter(text for text, _ in {(pattern(line), line.page) for line in edges})
    heads = {line for line in edges if repeats[pattern(line)] > 1 or _numbers_page(line)}
    return [line for page in pages for line in page if line not in heads]


def _edge(inwards: list[Line], leading: float) -> list[Line]:
    """The outermost lines of a page that stand clear of its body."""
    for count in (3, 2, 1):
        if count < len(inwards) and _set_apart(inwards[count], inwards[count - 1], leading):
            outer = inwards[:count]
            if abs(outer[-1].baseline - outer[0].baseline) < 2 * outer[0].size:
                return outer
    return [line for line in inwards[:1] if PAGE_NUMBER.fullmatch(line.text)]


def _numbers_page(line: Line) -> bool:
    words = line.text.split()
    return bool(PAGE_NUMBER.fullmatch(line.text)) or (line.page > 1 and str(line.page) in (words[0], words[-1]))


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.08 * one.size


def _carries_on(paragraph: list[Line], lines: list[Line], index: int, leading: float) -> bool:
    above, line = lines[index - 1 : index + 1]
    same_column = line.page == above.page and line.baseline > above.baseline
    apart = same_column and _set_apart(above, line, leading)
    if apart or not _same_size(above, line):
        # A picture or a phrase in another font can interrupt a sentence.
        near_or_alike = _same_size(above, line) or (same_column and not apart)
        return near_or_alike and line.text[0].islower() and not ends_sentence(above.text)
    around = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
    # A paragraph's first line may itself be indented, so it shows no margin.
    margin = [above] if same_column and len(paragraph) > 1 else _column(line, around)
    indented = line.left - min(each.left for each in margin if each.page == line.page) > 0.7 * line.size
    return continues(paragraph[0].text, above.text, line.text, full=_is_full(above, line, around), indented=indented)


def _column(line: Line, around: list[Line]) -> list[Line]:
    return [each for each in around if abs(each.left - line.left) < 4 * line.size and _same_size(line, each)]


def _is_full(above: Line, line: Line, around: list[Line]) -> bool:
    """Whether `above` had no room for the first word of `line`. In a notice, even the longest line had room."""
    wrapped = len(above.text) > _SURELY_WRAPPED_CHARACTERS or any(
        breaks_mid_sentence(one.text, other.text) for one, other in pairwise(around)
    )
    right_margin = max(each.right for each in _column(above, around))
    return wrapped and above.right + line.first_word_width + above.size > right_margin


def _interrupted(found: list[list[Line]], line: Line) -> int | None:
    """The recent paragraph that `line` resumes after footnotes or a caption in smaller type."""
    if line.text[0].islower():
        for index in range(-1, -1 - min(len(found), _NEIGHBOURS), -1):
            last = found[index][-1]
            if _same_size(last, line):
                return index if index < -1 and not ends_sentence(last.text) else None
            if last.size > line.size:
                break
    return None
