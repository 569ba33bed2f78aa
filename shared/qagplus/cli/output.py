"""Where a quiz goes, and in what format."""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from qagplus import formats
from qagplus.errors import InvalidInputError

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Quiz


def add_output_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--format", choices=formats.FORMATS, help="default: from the suffix of -o, or else text")
    group.add_argument("-o", "--output", type=Path, metavar="PATH", help="write here rather than to standard output")
    group.add_argument("--versions", type=int, default=1, metavar="N", help="shuffled versions of a worksheet: A, B, …")
    group.add_argument("--paper", choices=formats.PAPERS, default="a4", help="page size of PDF and DOCX")


def chosen_format(options: argparse.Namespace, source: str, path: Path | None) -> str:
    """Refuses now what could not be written after the work is done."""
    name = options.format or (formats.format_for(path) if path else "text")
    formats.check_export(name, options.versions, options.paper)
    if not path:
        if formats.FORMATS[name].binary or options.versions > 1:
            raise InvalidInputError("This output needs a file: add -o PATH")
    elif path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InvalidInputError(f"Cannot write {path}: it must be a file in a folder that exists and can be written to")
    elif path.exists() and Path(source).exists() and path.samefile(source):
        raise InvalidInputError(f"{path} is the input; choose another name for the output")
    elif _is_beside(Path(source), path):
        raise InvalidInputError(f"The output's key or version would take the name of {source}; choose another name")
    return name


def _is_beside(source: Path, output: Path) -> bool:
    names = re.escape(output.stem) + r"(-[A-Z])?(-key)?" + re.escape(output.suffix)
    return source.parent.resolve() == output.parent.resolve() and bool(re.fullmatch(names, source.name))


def write_quiz(quiz: "Quiz", name: str, options: argparse.Namespace, path: Path | None) -> None:
    export = formats.export(quiz, name, versions=options.versions, paper=options.paper)
    for note in export.skipped:
        print(note, file=sys.stderr)
    if path:
        print("Wrote", ", ".join(map(str, formats.save(export, path))), file=sys.stderr)
    else:
        sys.stdout.buffer.write(b"\n".join(file.data for file in export.files))
        sys.stdout.flush()


def read_bytes(source: str, limit: int) -> bytes:
    """A file, or standard input for "-"."""
    with open(sys.stdin.fileno() if source == "-" else source, "rb", closefd=source != "-") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InvalidInputError(f"The file is larger than the limit of {limit // 2**20} MB")
    return data
