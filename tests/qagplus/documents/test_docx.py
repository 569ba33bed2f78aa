import struct
from io import BytesIO
from zipfile import ZipFile

import pytest
from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from qagplus.documents import docx, read_document
from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage
from tests.qagplus.passage.samples import EXAMPLES, paragraphs, passage, wrapped


def document_of(lines):
    document = Document()
    for line in lines:
        document.add_paragraph(line)
    return document


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def package(name, declared_size=None):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr(name, "<a/>")
    data = bytearray(file.getvalue())
    if declared_size:
        struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, declared_size)
    return bytes(data)


@pytest.mark.parametrize("name", EXAMPLES)
def test_paragraphs(name):
    assert clean_passage(docx.read(saved(document_of(paragraphs(name))))) == passage(name)


def test_wrapped_text_pasted_into_word():
    lines = wrapped(EXAMPLES["archaeology"], 72).split("\n")
    assert read_document(saved(document_of(lines))) == passage("archaeology")


def test_headings_lists_tables_and_tracked_changes():
    document = Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("The Salt Makers")
    paragraph = document.add_paragraph("There were ")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>fifty</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>sixty</w:t></w:r></w:ins>"))
    paragraph.add_run(" basins of 4 m")
    paragraph.add_run("2").font.superscript = True
    paragraph.add_run(".")
    document.add_paragraph("the first point", style="List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Monday", "£2"], strict=True):
        cell.text = text
    assert clean_passage(docx.read(saved(document))).split("\n\n") == [
        "The Salt Makers",
        "There were sixty basins of 4 m².",
        "• the first point",
        "Monday | £2",
    ]


def test_contents_and_footnotes_are_left_out():
    document = Document()
    document.add_paragraph("The basins\t3", document.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH))
    mark = f"<w:r {nsdecls('w')}><w:footnoteReference w:id='1'/></w:r>"
    document.add_paragraph("The salt sold well.")._p.append(parse_xml(mark))
    note = "<w:footnote w:id='1'><w:p><w:r><w:t>See the guide.</w:t></w:r></w:p></w:footnote>"
    with ZipFile(file := BytesIO(saved(document)), "a") as archive:
        archive.writestr("word/footnotes.xml", f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>")
    assert docx.read(file.getvalue()) == "The salt sold well."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (package("word/document.xml", 3 * 2**30), "unpacks to 3,072.0 MB of data, and the limit is 250 MB"),
        (package("word/document.xml", 17 * 2**20), "17.0 MB of markup, and the limit is 16 MB"),
        (package("word/document.xml", 2), "damaged"),
        (package("word/document.xml")[:-30], "damaged"),
        (package("ppt/presentation.xml"), "PowerPoint"),
        (package("notes.txt"), "ZIP archive"),
        (saved(Document()), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, cause):
    with pytest.raises(InvalidInputError, match=cause):
        docx.read(data)
