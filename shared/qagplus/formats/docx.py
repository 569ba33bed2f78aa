"""A worksheet and its key as Word documents, with a named style for each kind of line."""

from datetime import UTC, datetime
from functools import partial
from io import BytesIO

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.styles.style import ParagraphStyle

from qagplus.formats.catalog import Export
from qagplus.formats.sheets import FOOTER, LINE_SPACING, MARGIN, Sheet, Style, leads_on, sheet_files
from qagplus.formats.versions import Version


def write(version: Version) -> Export:
    return Export(sheet_files(version, partial(_draw, page=version.page)))


def _draw(sheet: Sheet, page: tuple[float, float]) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = sheet.title, "", ""
    properties.created = properties.modified = datetime.now(UTC)
    _lay_out_page(document, sheet.title, page)
    used = dict.fromkeys(line.style for block in sheet.blocks for line in block)
    styles = {style: _define(document, style) for style in used}
    # add_paragraph searches the whole body each time; inserting before a fixed paragraph does not.
    end = document.add_paragraph()
    for block in sheet.blocks:
        for position, line in enumerate(block, 1):
            paragraph = end.insert_paragraph_before(style=styles[line.style])
            if line.label:
                paragraph.add_run(f"{line.label}\t").bold = True
            paragraph.add_run(line.text.strip())
            paragraph.paragraph_format.keep_with_next = position < len(block) or leads_on(line) or None
            paragraph.paragraph_format.keep_together = len(block) > 1 or None
    document.element.body.remove(end.paragraph_format.element)
    buffer = BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _lay_out_page(document: Document, title: str, page: tuple[float, float]) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = Pt(page[0]), Pt(page[1])
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(MARGIN)
    style = _define(document, FOOTER)
    style.paragraph_format.tab_stops.add_tab_stop(Pt(page[0] - 2 * MARGIN), WD_TAB_ALIGNMENT.RIGHT)
    footer = section.footer.paragraphs[0]
    footer.style = style
    footer.text = f"{title}\tPage "
    page_number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    page_number.append(footer.add_run("1").element)
    footer.paragraph_format.element.append(page_number)


def _define(document: Document, style: Style) -> ParagraphStyle:
    """Word's own styles, such as Heading 1, keep their meaning for screen readers but lose the template's blue."""
    if style.name not in document.styles:
        document.styles.add_style(style.name, WD_STYLE_TYPE.PARAGRAPH)
    defined = document.styles[style.name]
    defined.quick_style = True
    font, layout = defined.font, defined.paragraph_format
    font.name, font.size, font.bold, font.italic = "Calibri", Pt(style.size), style.bold, style.italic
    font.color.rgb = RGBColor.from_string(style.color)
    layout.space_before, layout.space_after = Pt(style.space_before), Pt(0)
    # Calibri's single spacing is 1.22 times its size.
    layout.line_spacing = LINE_SPACING / 1.22
    layout.left_indent, layout.first_line_indent = Pt(style.indent + style.hang), Pt(-style.hang)
    layout.tab_stops.clear_all()
    layout.widow_control = True
    return defined
