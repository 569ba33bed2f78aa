from html import escape
from io import BytesIO

import pytest
from PIL import Image
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.pagesizes import A6
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from qagplus import limits
from qagplus.documents import pdf, read_document
from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage
from tests.qagplus.passage.samples import paragraphs, passage

STYLES = {
    "spaced": {"spaceAfter": 6},
    "indented": {"firstLineIndent": 18, "alignment": TA_JUSTIFY},
    "double-spaced": {"firstLineIndent": 18, "leading": 22},
}


def typeset(texts, columns=1, **style):
    """Small pages with a running head and a page number, so that paragraphs cross them."""

    def decorate(canvas, document):
        canvas.setFont("Helvetica", 10)
        canvas.drawString(40, 370, "Readings for the Third Year")
        canvas.drawString(280, 20, str(document.page + 40))

    width = 520 / columns
    frames = [Frame(40 + column * width, 50, width - 10, 290) for column in range(columns)]
    template = PageTemplate(frames=frames, onPage=decorate)
    document = BaseDocTemplate(file := BytesIO(), pagesize=(600, 400), pageTemplates=[template])
    style = ParagraphStyle("body", **{"fontSize": 12, "leading": 15, **style})
    document.build([Paragraph(text, style) for text in texts])
    return file.getvalue()


def drawn(*pages, **options):
    """Each page is a list of lines, or of (line, size); None is a scanned page."""
    canvas = Canvas(file := BytesIO(), pagesize=A6, **options)
    for page in pages:
        if page is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, *A6)
        for row, line in enumerate(page or []):
            text, size = line if isinstance(line, tuple) else (line, 10)
            canvas.setFont("Helvetica", size)
            canvas.drawString(20, 380 - 12 * row, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def read(data):
    return clean_passage(pdf.read(data))


@pytest.mark.parametrize("name", ["archaeology", "narrative", "business-email"])
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("columns", [1, 2])
def test_paragraphs_across_pages_and_columns(name, style, columns):
    text = read(typeset(map(escape, paragraphs(name)), columns, **STYLES[style]))
    assert text.split() == passage(name).split()
    assert all(paragraph in text for paragraph in paragraphs(name))
    # Without indents, nothing marks a paragraph that ends on a full line at the foot of a page.
    assert passage(name).count("\n\n") - text.count("\n\n") <= (style == "spaced")


def test_title_and_line_end_hyphens():
    lines = [("Salt Makers", 14), "The basins were filled with sedi-", "ment, and this was a well-", "known fact."]
    assert read_document(drawn(lines)) == (
        "Salt Makers\n\nThe basins were filled with sediment, and this was a well-known fact."
    )


def test_a_sentence_resumes_after_a_footnote():
    first = ["The basins were filled with water and", ("1 See the museum guide.", 7)]
    assert "The basins were filled with water and left in the sun." in read(drawn(first, ["left in the sun."]))


def test_exponents_stay_and_note_marks_go():
    text = "They made 10<super>6</super> cakes of the salt.<super>12</super> That gave off CO<sub>2</sub> as well."
    assert read(typeset([text])).endswith("They made 10⁶ cakes of the salt. That gave off CO2 as well.")


def test_a_notice_keeps_its_lines():
    lines = ["Harbour Pool", "Closed on Monday for the yearly cleaning", "Towels £2", "• Bring a coin", "• No diving"]
    assert read(drawn(lines)).split("\n\n") == lines


def test_a_turned_page_without_its_watermark():
    canvas = Canvas(file := BytesIO())
    canvas.rotate(90)
    canvas.drawString(50, -50, "The basins were filled with water and")
    canvas.drawString(50, -64, "left in the sun.")
    canvas.rotate(-45)
    canvas.drawString(300, 0, "DRAFT")
    canvas.save()
    assert read(file.getvalue()) == "The basins were filled with water and left in the sun."


def test_a_drop_cap_joins_its_word():
    canvas = Canvas(file := BytesIO())
    canvas.setFont("Helvetica", 44)
    canvas.drawString(50, 676, "T")
    canvas.setFont("Helvetica", 10)
    for row, line in enumerate(["he 60 basins were filled with", "water from the sea and then", "left in the sun."]):
        canvas.drawString(80, 700 - 12 * row, line)
    canvas.save()
    assert read(file.getvalue()) == "The 60 basins were filled with water from the sea and then left in the sun."


def test_a_picture_among_pages_of_text():
    assert read(drawn(["The tide came in."], None, ["The sun dried it."])) == "The tide came in.\n\nThe sun dried it."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (drawn(None), "no text; if it is a scan"),
        (drawn(["The cover"], None, None), "scan without text on 2 of 3 pages"),
        (drawn(["The secret."], encrypt="password"), "encrypted"),
        (drawn(["The start."])[:300], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, cause):
    with pytest.raises(InvalidInputError, match=cause):
        pdf.read(data)


def test_too_many_pages():
    with pytest.raises(InvalidInputError, match="1,001 pages, and the limit is 1,000"):
        pdf.read(drawn(*[[]] * 1001))


def test_reading_stops_at_the_page_that_passes_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "PASSAGE_CHARACTERS", 20)
    with pytest.raises(InvalidInputError, match="34 characters by page 2,"):
        pdf.read(drawn(*[["The tide came in."]] * 5))
