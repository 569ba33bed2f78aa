"""Reads a PDF's text layer."""

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from qagplus import limits
from qagplus.documents.notes import without_note_marks
from qagplus.documents.pdf_layout import paragraphs
from qagplus.documents.pdf_lines import Line, page_lines
from qagplus.errors import InvalidInputError

MAX_PAGES = 1_000

_LONGEST_STAMP = 100


def read(data: bytes) -> str:
    try:
        document = pdfium.PdfDocument(data)
        if len(document) > MAX_PAGES:
            raise InvalidInputError(f"The PDF has {len(document):,} pages, and the limit is {MAX_PAGES:,}.")
        pages = _read_pages(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise InvalidInputError("The PDF is encrypted; save a copy without the password.") from error
        raise InvalidInputError("The PDF is damaged or incomplete.") from error
    return without_note_marks("\n\n".join(paragraphs(pages)))


def _read_pages(document: pdfium.PdfDocument) -> list[list[Line]]:
    pages = []
    characters = scans = 0
    for number, page in enumerate(document, 1):
        text = page.get_textpage()
        characters += text.count_chars()
        # The margin is for running heads and line ends, which are not in the passage.
        if characters > 1.2 * limits.PASSAGE_CHARACTERS:
            raise InvalidInputError(
                f"The PDF has {characters:,} characters by page {number}, "
                f"and the limit is {limits.PASSAGE_CHARACTERS:,}."
            )
        scans += text.count_chars() <= _LONGEST_STAMP and _is_picture(page)
        pages.append(page_lines(text, number))
        page.close()
    if not any(pages):
        raise InvalidInputError("The PDF has no text; if it is a scan, run text recognition (OCR) on it first.")
    if 2 * scans >= len(pages):
        raise InvalidInputError(
            f"The PDF is a scan without text on {scans} of {len(pages)} pages; run text recognition (OCR) on it first."
        )
    return pages


def _is_picture(page: pdfium.PdfPage) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return covered > 0.5 * page.get_width() * page.get_height()
