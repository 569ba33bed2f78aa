"""Reads the objects of a JSON or JSON Lines file, gzipped or not, whatever its name says."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qagplus.errors import InvalidInputError

_GZIP = b"\x1f\x8b"


def read_records(path: Path) -> Iterator[tuple[str, Any]]:
    """Each record, after its place for a message. Lines are read one by one: an MRQA file can be a gigabyte."""
    try:
        with path.open("rb") as raw:
            stream: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            with io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4])) as text:
                yield from _parsed(text, path)
    except UnicodeError as error:
        raise InvalidInputError(f"{path} is not Unicode text: save it as UTF-8") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InvalidInputError(f"{path} is a damaged or unfinished gzip file: download it again") from error
    except RecursionError as error:
        raise InvalidInputError(f"{path} is nested too deeply to be a data set") from error


def _parsed(text: io.TextIOWrapper, path: Path) -> Iterator[tuple[str, Any]]:
    first = True
    for number, line in enumerate(text, 1):
        # Files that were joined end to end have a byte-order mark at each joint.
        if not (line := line.lstrip("\ufeff")).strip():
            continue
        if first and not _is_one_line(line):
            line += text.read()
        first = False
        try:
            value = json.loads(line.rstrip())
        except json.JSONDecodeError as error:
            raise InvalidInputError(f"Line {number + error.lineno - 1} of {path} is not JSON: {error.msg}") from error
        if isinstance(value, list):
            yield from ((f"Entry {index} of {path}", each) for index, each in enumerate(value, 1))
        else:
            yield f"Line {number} of {path}", value


def _is_one_line(line: str) -> bool:
    """False for the first line of an indented document."""
    try:
        json.loads(line, object_pairs_hook=len)
    except ValueError:
        return False
    return True


@contextmanager
def expecting(place: str, forms: str) -> Iterator[None]:
    """Turns a record's wrong shape into one message, which never quotes the data."""
    try:
        yield
    except KeyError as error:
        raise InvalidInputError(f"{place} is not {forms}: the field {error} is missing") from error
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise InvalidInputError(f"{place} is not {forms}: a value is of the wrong kind") from error


def as_text(value: Any) -> str:
    """Fails for anything else, and for half of a surrogate pair, which no tokenizer takes."""
    str.encode(value)
    return value
