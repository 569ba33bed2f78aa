"""Reads the passage out of a text, Markdown, HTML, DOCX or PDF file."""

from qagplus.documents.isolation import read_isolated
from qagplus.documents.recognition import SUFFIXES, recognise
from qagplus.documents.text import decode
from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage

__all__ = ["MAX_FILE_BYTES", "SUFFIXES", "read_document"]

MAX_FILE_BYTES = 50 * 2**20


def read_document(data: bytes, name: str = "") -> str:
    """The cleaned passage in a file's bytes. `name` is the file's name, or empty for standard input.

    Blocks while the file is read, and may be called from any thread. Raises InvalidInputError with the cause.
    """
    if len(data) > MAX_FILE_BYTES:
        raise InvalidInputError(f"The file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    kind = recognise(data, name)
    return clean_passage(decode(data) if kind == "text" else read_isolated(kind, data))
