"""Reads the body of a Word document, with tracked changes accepted."""

from io import BytesIO
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import mammoth

from qagplus.documents import markup
from qagplus.documents.recognition import unsupported
from qagplus.errors import InvalidInputError

MAX_UNPACKED_BYTES = 250 * 2**20
MAX_XML_BYTES = 16 * 2**20

_OTHER_PACKAGES = {"ppt": "a PowerPoint presentation", "xl": "an Excel workbook", "Index": "an Apple iWork document"}
_CONTENTS_STYLES = "\n".join(f"p[style-name='toc {level}'] => !" for level in range(1, 10))


def read(data: bytes) -> str:
    try:
        _check_package(ZipFile(BytesIO(data)))
        source = mammoth.convert_to_html(
            BytesIO(data),
            style_map=_CONTENTS_STYLES,
            include_embedded_style_map=False,
            ignore_empty_paragraphs=False,
            convert_image=lambda _: [],
        ).value
    except (BadZipFile, ZlibError, ExpatError, OSError) as error:
        raise InvalidInputError("The DOCX file is damaged or incomplete.") from error
    # Text pasted into Word often has a paragraph for each wrapped line; `clean_passage` tells which are real.
    document = markup.parse(source.replace("</p><p>", "<br>"))
    markup.drop(document, "//li[starts-with(@id, 'footnote-') or starts-with(@id, 'endnote-')]")
    text = markup.flatten(document)
    if not text:
        raise InvalidInputError("The DOCX file has no text; if it holds scans, run text recognition (OCR) on them.")
    return text


def _check_package(package: ZipFile) -> None:
    """Goes by the sizes that the archive declares: `zipfile` never yields more than those."""
    parts = package.infolist()
    folders = {part.filename.partition("/")[0] for part in parts}
    if "word" not in folders:
        raise unsupported(next((name for key, name in _OTHER_PACKAGES.items() if key in folders), "a ZIP archive"))
    xml_parts = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
    for what, counted, limit in (("data", parts, MAX_UNPACKED_BYTES), ("markup", xml_parts, MAX_XML_BYTES)):
        if (size := sum(part.file_size for part in counted)) > limit:
            raise InvalidInputError(
                f"The DOCX file unpacks to {size / 2**20:,.1f} MB of {what}, and the limit is {limit // 2**20} MB."
            )
