"""The formats, and what exporting gives back.

Each format's writer is the module of the same name. Its `write` returns an Export, from a Version if the format is
printable and from a Quiz otherwise.
"""

from dataclasses import dataclass, field
from pathlib import Path

from qagplus.errors import InvalidInputError


@dataclass(frozen=True)
class Format:
    """One kind of file. Only a `printable` one comes in shuffled versions."""

    name: str
    suffix: str
    media_type: str
    label: str
    binary: bool = False
    printable: bool = False


@dataclass(frozen=True)
class ExportFile:
    """One file. `tag` ends its name, before the suffix: "" for the main file, else "-key", "-B", "-B-key"…"""

    tag: str
    data: bytes


@dataclass(frozen=True)
class Export:
    """The files, and a sentence for each item or character that the format cannot hold."""

    files: list[ExportFile]
    skipped: list[str] = field(default_factory=list)


# Width and height in points.
PAPERS = {"a4": (595.3, 841.9), "letter": (612.0, 792.0)}

_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

FORMATS = {
    format.name: format
    for format in (
        Format("pdf", ".pdf", "application/pdf", "PDF worksheet and key", binary=True, printable=True),
        Format("docx", ".docx", _WORD, "Word worksheet and key", binary=True, printable=True),
        Format("markdown", ".md", "text/markdown", "Markdown worksheet and key", printable=True),
        Format("text", ".txt", "text/plain", "Plain text", printable=True),
        Format("moodle", ".xml", "application/xml", "Moodle XML"),
        Format("gift", ".gift", "text/plain", "Moodle GIFT"),
        Format("qti", ".zip", "application/zip", "Canvas (QTI 1.2)", binary=True),
        Format("anki", ".apkg", "application/octet-stream", "Anki deck", binary=True),
        Format("csv", ".csv", "text/csv", "Spreadsheet (CSV)"),
        Format("json", ".json", "application/json", "QAG+ JSON"),
        Format("race", ".jsonl", "application/jsonl", "RACE training data"),
    )
}


def format_for(path: Path) -> str:
    """The name of the format that the suffix of `path` stands for."""
    by_suffix = {format.suffix: name for name, format in FORMATS.items()}
    if name := by_suffix.get(path.suffix.lower()):
        return name
    raise InvalidInputError(f"Cannot tell the format from the name {path.name!r}; end it in {', '.join(by_suffix)}.")
