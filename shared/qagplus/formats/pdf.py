"""A worksheet and its key as PDFs, ready to print."""

from functools import cache, partial
from io import BytesIO
from threading import Lock
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, PageTemplate, Paragraph, Table

from qagplus.formats.catalog import Export
from qagplus.formats.fonts import code_point, drawable, font_name, undrawable
from qagplus.formats.items import left_out
from qagplus.formats.markup import inline
from qagplus.formats.sheets import (
    FOOTER,
    GREY,
    LETTER_ROW,
    LINE_SPACING,
    MARGIN,
    Line,
    Sheet,
    Style,
    leads_on,
    sheet_files,
)
from qagplus.formats.versions import Version
from qagplus.v1.common_pb2 import Quiz

# reportlab's fonts are global, and embedding one moves its read position.
_ONE_AT_A_TIME = Lock()


def write(version: Version) -> Export:
    with _ONE_AT_A_TIME:
        quiz, skipped = _printable(version.quiz)
        return Export(sheet_files(version._replace(quiz=quiz), partial(_draw, page=version.page)), skipped)


def _printable(quiz: Quiz) -> tuple[Quiz, list[str]]:
    """Drops the items whose wording would change. The passage and reasons can bear a spelled-out character."""
    kept, skipped = Quiz(passage=quiz.passage), []
    for number, item in enumerate(quiz.items, 1):
        if missing := undrawable(
            " ".join([item.question, *(option.text for option in item.options), *item.typed_answers])
        ):
            skipped.append(left_out(number, _cannot_draw(missing)))
        else:
            kept.items.append(item)
    reasons = (option.explanation for item in kept.items for option in item.options)
    if missing := undrawable(" ".join([quiz.passage, *(item.excerpt for item in kept.items), *reasons])):
        skipped.append(f"Some characters of the passage or key are spelled out in brackets: {_cannot_draw(missing)}.")
    return kept, skipped


def _cannot_draw(characters: list[str]) -> str:
    more = f" and {len(characters) - 3} more" if len(characters) > 3 else ""
    return f"the PDF's font cannot draw {', '.join(map(code_point, characters[:3]))}{more}, which DOCX would keep"


def _draw(sheet: Sheet, page: tuple[float, float]) -> bytes:
    width, height = page[0] - 2 * MARGIN, page[1] - 2 * MARGIN

    def footer(canvas: Canvas, _: BaseDocTemplate) -> None:
        canvas.setFont(font_name(), FOOTER.size)
        canvas.setFillColor(HexColor(f"#{GREY}"))
        canvas.drawString(MARGIN, MARGIN * 0.6, sheet.title)
        canvas.drawRightString(MARGIN + width, MARGIN * 0.6, f"Page {canvas.getPageNumber()}")

    flowables = []
    for block in sheet.blocks:
        for position, line in enumerate(block, 1):
            flowable = _flowable(line, width)
            flowable.keepWithNext = position < len(block) or leads_on(line)
            flowables.append(flowable)
    buffer = BytesIO()
    template = PageTemplate(frames=[Frame(MARGIN, MARGIN, width, height, 0, 0, 0, 0)], onPageEnd=footer)
    BaseDocTemplate(
        buffer,
        pagesize=page,
        pageTemplates=[template],
        title=sheet.title,
        author="",
        subject="",
        creator="QAG+",
        lang="en",
        initialFontName=font_name(),
        invariant=True,
    ).build(flowables)
    return buffer.getvalue()


def _flowable(line: Line, width: float) -> Flowable:
    style = _paragraph_style(line.style)
    if line.style is LETTER_ROW:
        cells = (0, 0), (-1, -1)
        look: list[Any] = [
            ("FONT", *cells, style.fontName, style.fontSize),
            ("ALIGN", *cells, "CENTER"),
            ("BOTTOMPADDING", *cells, 5),
            ("GRID", *cells, 0.5, HexColor(f"#{GREY}")),
        ]
        return Table([line.text.split("\t")], width / 10, style=look, hAlign="LEFT", spaceBefore=style.spaceBefore)
    return Paragraph(inline(drawable(line.text)), style, bulletText=line.label or None)


@cache
def _paragraph_style(style: Style) -> ParagraphStyle:
    return ParagraphStyle(
        style.name,
        fontName=font_name(bold=style.bold, italic=style.italic),
        fontSize=style.size,
        leading=style.size * LINE_SPACING,
        textColor=HexColor(f"#{style.color}"),
        spaceBefore=style.space_before,
        leftIndent=style.indent + style.hang,
        bulletIndent=style.indent,
        bulletFontName=font_name(bold=True),
        bulletFontSize=style.size,
        allowWidows=0,
    )
