"""Writes a quiz as a worksheet, a file for a learning platform or data, and reads saved quizzes back.

Importing this package is cheap: protobuf and the document libraries load when a format is used.
"""

from __future__ import annotations

from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from qagplus.errors import InvalidInputError
from qagplus.files import replacing
from qagplus.formats.catalog import FORMATS, PAPERS, Export, ExportFile, Format, format_for
from qagplus.formats.checks import check_quiz, without_controls
from qagplus.formats.json import load_quiz
from qagplus.formats.versions import MOST_VERSIONS, shuffled_versions

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Quiz

__all__ = [
    "FORMATS",
    "PAPERS",
    "Export",
    "ExportFile",
    "Format",
    "check_export",
    "export",
    "format_for",
    "load_quiz",
    "save",
]


def check_export(format: str, versions: int = 1, paper: str = "a4") -> None:
    """Refuses what `export` would refuse for any quiz, so that a caller can ask before it generates one."""
    if format not in FORMATS:
        raise InvalidInputError(f"There is no format {format!r}; choose from {', '.join(FORMATS)}.")
    if paper not in PAPERS:
        raise InvalidInputError(f"There is no paper size {paper!r}; choose from {', '.join(PAPERS)}.")
    if not 1 <= versions <= MOST_VERSIONS:
        raise InvalidInputError(f"The number of versions must be from 1 to {MOST_VERSIONS}.")
    if versions > 1 and not FORMATS[format].printable:
        printable = ", ".join(name for name, other in FORMATS.items() if other.printable)
        raise InvalidInputError(f"Shuffled versions are for the printable formats ({printable}), not {format}.")


def export(quiz: Quiz, format: str, *, versions: int = 1, paper: str = "a4") -> Export:
    """The files of `quiz` in one of `FORMATS`, the main file first. `paper`, one of `PAPERS`, sizes PDF and DOCX."""
    check_export(format, versions, paper)
    if format != "json":
        quiz = without_controls(quiz)
    check_quiz(quiz)
    writer = import_module(f"{__name__}.{format}")
    if not FORMATS[format].printable:
        return writer.write(quiz)
    files = []
    for version in shuffled_versions(quiz, versions, PAPERS[paper]):
        written = writer.write(version)
        files += [ExportFile(version.tag + file.tag, file.data) for file in written.files]
    return Export(files, written.skipped)


def save(export: Export, path: Path) -> list[Path]:
    """Writes the main file to `path` and the others beside it. None is replaced until all are written."""
    try:
        if path.is_dir():
            raise InvalidInputError(f"Cannot write {path}: it is a folder.")
        paths = [path.with_name(path.stem + file.tag + path.suffix) for file in export.files]
        with ExitStack() as stack:
            for target, file in zip(paths, export.files, strict=True):
                stack.enter_context(replacing(target)).write_bytes(file.data)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror}.") from error
    return paths
