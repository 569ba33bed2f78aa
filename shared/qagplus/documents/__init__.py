"""Reads the passage out of a file."""

from qagplus.documents.text import decode
from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage

SUFFIXES = (".txt",)
MAX_FILE_BYTES = 50 * 2**20


def read_document(data: bytes, name: str = "") -> str:
    """The cleaned passage in a file's bytes. `name` is the file's name, or empty for standard input."""
    if len(data) > MAX_FILE_BYTES:
        raise InvalidInputError(f"The file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return clean_passage(decode(data))
