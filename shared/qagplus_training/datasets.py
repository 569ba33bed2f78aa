"""Reads training data: SQuAD JSON, and JSON Lines of exam items or of questions with free-text answers."""

import gzip
import hashlib
import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qagplus.errors import InvalidInputError
from qagplus.sentences import Span
from qagplus_training.settings import TrainingSettings


@dataclass(frozen=True)
class Example:
    question: str
    answer: Span
    options: tuple[str, ...] = ()
    """The key, then the wrong options. Exam items alone have them."""


@dataclass(frozen=True)
class Part:
    """The raw material of an item that does not start from a question."""

    task: str
    sentence: str
    text: str
    options: tuple[str, ...]


@dataclass
class Paragraph:
    text: str
    examples: list[Example] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)


def paragraph_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def training_paragraphs(settings: TrainingSettings) -> list[Paragraph]:
    """Every paragraph that has examples, in seeded order, once an epoch."""
    known = {
        paragraph_id(found.text): found.text for path in settings.paragraphs for found in read_paragraphs(path, {})
    }
    paragraphs = [
        found for path in settings.data for found in read_paragraphs(path, known) if found.examples or found.parts
    ]
    if not paragraphs:
        raise InvalidInputError("The data holds no question whose answer stands in its paragraph")
    shuffler = random.Random(settings.seed)
    return [found for _ in range(settings.epochs) for found in shuffler.sample(paragraphs, len(paragraphs))]


def read_paragraphs(path: Path, known: dict[str, str]) -> list[Paragraph]:
    """`known` gives the text of paragraphs that the file names by hash."""
    try:
        if ".jsonl" in path.suffixes:
            return _from_lines(read_json_lines(path), known)
        return list(_from_squad(json.loads(_read(path))))
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidInputError(f"{path} is neither SQuAD JSON nor exam items ({error!r})") from error


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in _read(path).splitlines() if line.strip()]


def _read(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def _from_squad(document: dict[str, Any]) -> Iterator[Paragraph]:
    for article in document["data"]:
        for entry in article["paragraphs"]:
            paragraph = Paragraph(entry["context"])
            for pair in entry["qas"]:
                for answer in pair["answers"][:1]:
                    span = Span(0, len(answer["text"])).shifted(answer["answer_start"])
                    if span.of(paragraph.text) == answer["text"]:
                        paragraph.examples.append(Example(_as_sentence(pair["question"]), span))
            yield paragraph


def _from_lines(lines: Iterable[dict[str, Any]], known: dict[str, str]) -> list[Paragraph]:
    paragraphs: dict[str, Paragraph] = {}
    for line in lines:
        if "passage" in line:
            text = line["passage"] if "p" in line else " ".join(line["passage"].split())
        elif line["p"] in known:
            text = known[line["p"]]
        else:
            raise InvalidInputError(f"Paragraph {line['p']} of {line['source']} is missing: add it with --paragraphs")
        paragraph = paragraphs.setdefault(text, Paragraph(text))
        if "task" in line:
            paragraph.parts.append(
                Part(line["task"], line.get("sentence", ""), line["text"], tuple(line.get("options", ())))
            )
        answer = str(line.get("span") or line.get("answer", "")).rstrip(".")
        if answer and (start := text.find(answer)) >= 0:
            options = (line["key"], *line["wrong"]) if "wrong" in line else ()
            paragraph.examples.append(
                Example(_as_sentence(line["question"]), Span(start, start + len(answer)), options)
            )
    return list(paragraphs.values())


def _as_sentence(question: str) -> str:
    """Search queries, as in Natural Questions, have no capital and no question mark."""
    question = question.strip().rstrip("?. ")
    return f"{question[:1].upper()}{question[1:]}?"
