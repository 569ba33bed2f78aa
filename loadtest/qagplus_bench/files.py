"""Each kind of document read and each format written, small and large, through each interface that offers it."""

import html
import io
from collections.abc import Callable, Iterator
from pathlib import Path

import docx
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Spacer

from qagplus import formats, limits
from qagplus.documents import read_document
from qagplus.v1.common_pb2 import Quiz
from qagplus_bench.running import Servers, fresh_servers, long_text, run, seconds
from qagplus_loadtest.tables import Table

_BOOK_WORDS = 70_000
_HEADINGS = ["Python", "Command", "Page", "Large: Python", "Command", "Page"]


def tables(passages: list[str], folder: Path) -> Iterator[Table]:
    small, large = passages[0], long_text(passages, _BOOK_WORDS)
    with fresh_servers() as servers:
        rows = [
            [
                suffix,
                *(each for text in (small, large) for each in _reading(servers, folder / f"in{suffix}", write(text))),
            ]
            for suffix, write in _DOCUMENTS.items()
        ]
        yield Table("Reading 700 and 70,000 words, in seconds", [["Document", *_HEADINGS], *rows])
        quiz = servers.client.generate(small)
        quizzes = quiz, _enlarged(quiz, large)
        rows = [
            [name, *(cell for each in quizzes for cell in _writing(servers, folder, each, name))]
            for name in formats.FORMATS
        ]
        yield Table("Exporting 10 items on 700 words and 200 on 70,000, in seconds", [["Format", *_HEADINGS], *rows])


def _reading(servers: Servers, path: Path, data: bytes) -> list[str]:
    """The command cannot only read, so it makes one grammar item too."""
    path.write_bytes(data)
    times = (
        seconds(read_document, data, path.name),
        seconds(run, "generate", path, "-n1", "--types=grammar", "--server", servers.address),
        seconds(servers.post, f"read?suffix={path.suffix}", data),
    )
    return [f"{each:.2f}" for each in times]


def _writing(servers: Servers, folder: Path, quiz: Quiz, name: str) -> list[str]:
    saved = formats.export(quiz, "json").files[0].data
    (folder / "quiz.json").write_bytes(saved)
    times = (
        seconds(formats.export, quiz, name),
        seconds(
            run, "export", folder / "quiz.json", "--format", name, "-o", folder / f"out{formats.FORMATS[name].suffix}"
        ),
        seconds(servers.post, f"export?format={name}", saved),
    )
    return [f"{each:.2f}" for each in times]


def _enlarged(quiz: Quiz, passage: str) -> Quiz:
    """Its items over and over, on a passage that begins with its own."""
    larger = Quiz(passage=passage, items=[quiz.items[number % len(quiz.items)] for number in range(limits.ITEMS)])
    for number, item in enumerate(larger.items):
        item.id += f"-{number}"
    return larger


def _as_html(text: str) -> bytes:
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
    return f'<!doctype html><meta charset="utf-8"><body><article>{body}</article></body>'.encode()


def _as_docx(text: str) -> bytes:
    document, file = docx.Document(), io.BytesIO()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def _as_pdf(text: str) -> bytes:
    file = io.BytesIO()
    pieces: list[Flowable] = [
        piece for paragraph in text.split("\n\n") for piece in (Paragraph(html.escape(paragraph)), Spacer(0, 12))
    ]
    SimpleDocTemplate(file).build(pieces)
    return file.getvalue()


_DOCUMENTS: dict[str, Callable[[str], bytes]] = {
    ".txt": str.encode,
    ".md": str.encode,
    ".html": _as_html,
    ".docx": _as_docx,
    ".pdf": _as_pdf,
}
