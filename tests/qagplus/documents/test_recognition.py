import gzip
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from qagplus.documents.recognition import recognise
from qagplus.errors import InvalidInputError

COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def picture(kind):
    Image.new("RGB", (8, 8)).save(file := BytesIO(), kind)
    return file.getvalue()


def package(mimetype):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", mimetype)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "name", "kind"),
    [
        (b"%PDF-1.7", "", "pdf"),
        (b"%PDF-1.7", "notes.txt", "pdf"),
        (b"PK\x03\x04", "", "docx"),
        (b"<!-- saved -->\n<!DOCTYPE html>", "", "html"),
        ("<html><p>Salt".encode("utf-16"), "", "html"),
        (b"Salt <b>cakes</b>", "page.HTM", "html"),
        (b"<p align=center>Salt</p>", "README.md", "markdown"),
        (b"# Salt", "", "text"),
        (b"<p.raman@brindlewood.example> wrote that %PDF- starts a file.", "", "text"),
        (b"To: All staff\nFrom: Priya\n\nHello", "", "text"),
    ],
)
def test_kinds(data, name, kind):
    assert recognise(data, name) == kind


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        *[(picture(kind), "picture") for kind in ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP")],
        (COMPOUND_FILE, r"\.doc,"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (rb"{\rtf1\ansi Salt}", r"\.rtf"),
        (package("application/vnd.oasis.opendocument.text"), r"\.odt"),
        (package("application/epub+zip"), r"\.epub"),
        (gzip.compress(b"Salt"), "archive"),
        (b"From: Priya\r\nMIME-Version: 1.0\r\n\r\nSalt=20cakes", r"\.eml"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(data, cause):
    with pytest.raises(InvalidInputError, match=cause):
        recognise(data, "")
