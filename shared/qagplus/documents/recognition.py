"""Tells which reader a file needs, by its content where that shows."""

import re
from pathlib import PurePath

from qagplus.errors import InvalidInputError

_TEXT_KINDS = {".txt": "text", ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}
SUFFIXES = (*_TEXT_KINDS, ".docx", ".pdf")

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0{4}|RIFF....WEBP|....ftyp(hei|avif)", re.S
)
_OTHER_FORMATS = {
    _COMPOUND_FILE: "an old Office file (.doc, .ppt or .xls)",
    rb"\{\\rtf": "in Rich Text Format (.rtf)",
    rb"(?s)PK.{28}mimetype.{0,40}opendocument": "an OpenDocument file (such as .odt)",
    rb"(?s)PK.{28}mimetype.{0,40}epub": "an e-book (.epub)",
    rb"%!PS": "in PostScript",
    rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf|\xfd7zXZ": "a compressed archive",
    rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*MIME-Version:": "a raw email or web archive (.eml or .mht)",
}
_HTML_START = re.compile(
    rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*"
    rb"<(?:!doctype\s+html|html|head|body|meta|title|article|main|section|div|table|p|h[1-6])[\s>]",
    re.I | re.S,
)


def recognise(data: bytes, name: str) -> str:
    """One of "text", "markdown", "html", "docx" and "pdf". Other formats are refused by name."""
    start = data[:4096]
    if _PICTURE.match(start):
        raise InvalidInputError("The file is a picture; run text recognition (OCR) on it first.")
    if start.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise InvalidInputError("The file is encrypted; save a copy without the password.")
    for signature, description in _OTHER_FORMATS.items():
        if re.match(signature, start):
            raise unsupported(description)
    if start.startswith(b"PK\x03\x04"):
        return "docx"
    # Markup is ASCII, so this finds it in UTF-16 as well.
    start = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    suffix = PurePath(name).suffix.lower()
    if start.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in start):
        return "pdf"
    kind = _TEXT_KINDS.get(suffix, "text")
    return "html" if kind == "text" and _HTML_START.match(start) else kind


def unsupported(description: str) -> InvalidInputError:
    return InvalidInputError(f"The file is {description}, which QAG+ does not read; save it as DOCX, PDF or text.")
