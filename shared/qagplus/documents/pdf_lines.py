"""Gathers the characters of a PDF page into lines with positions."""

import math
import re
from collections import Counter
from ctypes import c_double
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from qagplus.documents.notes import raised

# PDFium puts U+0002 or U+FFFE for a hyphen at the end of a line, and no line break after it.
_RUN = re.compile(r"[^\s\0-\x1f][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_HYPHENS = str.maketrans("\x02\ufffe", "--")


class Line(NamedTuple):
    """Lengths are in points, along and across the direction of writing; `baseline` grows down the page."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    first_word_width: float


class _Glyph(NamedTuple):
    size: float
    left: float
    baseline: float
    angle: int


def page_lines(text_page: pdfium.PdfTextPage, page: int) -> list[Line]:
    """The lines in the order in which the file draws them, without watermarks and stamps that run another way."""
    raw = text_page.raw
    characters = "".join(chr(pdfium_c.FPDFText_GetUnicode(raw, index)) for index in range(text_page.count_chars()))
    runs = [(run, _glyph(raw, run.start()).angle) for run in _RUN.finditer(characters)]
    weights: Counter[int] = Counter()
    for run, angle in runs:
        weights[angle] += len(run[0])
    main_angle = max(weights, key=weights.__getitem__, default=0)
    lines: list[Line] = []
    for run, angle in runs:
        if angle == main_angle:
            _append(lines, _line(raw, run, page))
    return lines


def _glyph(raw: object, index: int) -> _Glyph:
    matrix, x, y = pdfium_c.FS_MATRIX(), c_double(), c_double()
    pdfium_c.FPDFText_GetMatrix(raw, index, matrix)
    pdfium_c.FPDFText_GetCharOrigin(raw, index, x, y)
    # Rounded, as the text layer of a scan is a little askew, by another angle on each line.
    degrees = math.degrees(math.atan2(matrix.b, matrix.a))
    angle = round(degrees / 15) * 15 % 360
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    size = abs(pdfium_c.FPDFText_GetFontSize(raw, index)) * math.hypot(matrix.c, matrix.d)
    return _Glyph(size or 1.0, x.value * cos + y.value * sin, x.value * sin - y.value * cos, angle)


def _line(raw: object, run: re.Match[str], page: int) -> Line:
    text = run[0].rstrip()
    words = [word.span() for word in re.finditer(r"\S+", text)]
    first, first_word_end, last = (_glyph(raw, run.start() + index) for index in (0, words[0][1] - 1, len(text) - 1))
    samples = sorted(_glyph(raw, run.start() + words[len(words) * third // 3][0]) for third in range(3))
    body = samples[1]

    def raise_if_set_high(number: re.Match[str]) -> str:
        glyph = _glyph(raw, run.start() + number.start(1))
        return raised(number[1]) if _is_raised(glyph.baseline, body.baseline, body.size) else number[0]

    text = re.sub(r" ?([\d−])", raise_if_set_high, text).translate(_HYPHENS)
    # Characters beyond the basic plane arrive as surrogate pairs.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    half = body.size / 2
    return Line(
        " ".join(text.replace("\uf0b7", "•").split()) or "\ufffd",
        page,
        first.left,
        last.left + half,
        body.baseline,
        body.size,
        first_word_end.left + half - first.left,
    )


def _is_raised(baseline: float, line_baseline: float, size: float) -> bool:
    return 0.2 * size < line_baseline - baseline < 0.7 * size


def _append(lines: list[Line], line: Line) -> None:
    """PDFium may start a new line at raised or lowered text; this puts the pieces together again."""
    last = lines[-1] if lines else None
    if last is None or abs(line.baseline - last.baseline) > 0.7 * last.size or line.left < last.right - last.size:
        lines.append(line)
        return
    is_drop_cap = len(last.text) == 1 and last.size > 2 * line.size
    text = raised(line.text) if _is_raised(line.baseline, last.baseline, last.size) and not is_drop_cap else line.text
    touching = line.size < 0.9 * last.size or text[0] in ".,;:)"
    longer = max(last, line, key=lambda each: len(each.text))
    lines[-1] = longer._replace(
        text=last.text + ("" if touching else " ") + text,
        left=last.left,
        right=line.right,
        first_word_width=last.first_word_width,
    )
