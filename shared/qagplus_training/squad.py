"""Brings SQuAD JSON and MRQA JSON Lines into one form: contexts, each with its questions and their answers."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qagplus.sentences import Span
from qagplus.words import words
from qagplus_training.records import as_text, expecting, read_records

_MARKUP = re.compile(r"(</?(P|Table|T[rdh]|[UOD]l|Li|D[dt]|H[1-6])(\s\w+=\"\d+\")*>|\[(DOC|TLE|PAR|SEP)\]) *")
"""What MRQA leaves in its contexts of Wikipedia's HTML, and its own separators."""


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    answers: tuple[Span, ...]
    """Only those that stand where the file says they do."""


@dataclass(frozen=True)
class Context:
    title: str
    text: str
    questions: list[Question]


def read_contexts(path: Path) -> Iterator[Context]:
    for place, record in read_records(path):
        with expecting(place, "SQuAD or MRQA data"):
            yield from contexts_in(record)


def report_unanswered(path: Path, questions: Sequence[Question]) -> None:
    if unanswered := sum(not question.answers for question in questions):
        print(
            f"{path}: leaving out {unanswered:,} of {len(questions):,} questions, "
            "which have no answer that stands where the file says it does",
            file=sys.stderr,
        )


def holds_contexts(record: dict[str, Any]) -> bool:
    return "passage" not in record and bool(record.keys() & {"data", "paragraphs", "context", "header"})


def contexts_in(record: dict[str, Any]) -> Iterator[Context]:
    """`record` is a SQuAD document, article, paragraph or question, or a line of an MRQA file."""
    if "data" in record:
        for article in record["data"]:
            yield from contexts_in(article)
    elif "paragraphs" in record:
        yield from (_context(entry, record.get("title")) for entry in record["paragraphs"])
    elif "header" not in record or "context" in record:
        yield _context(record, record.get("title"))


def _context(entry: dict[str, Any], title: Any) -> Context:
    text = as_text(entry["context"])
    # Hugging Face's exports have one question a line.
    pairs = [entry] if "question" in entry else entry["qas"]
    marked_up = any("detected_answers" in pair for pair in pairs)
    plain = _MARKUP.sub("", text).rstrip() if marked_up and _MARKUP.search(text) else text
    questions = []
    for pair in pairs:
        spans = _detected(pair, text) if "detected_answers" in pair else _given(pair["answers"], text)
        if plain != text:
            spans = (Span(*(min(len(_MARKUP.sub("", text[:at])), len(plain)) for at in span)) for span in spans)
        name = as_text(str(pair.get("qid") or pair.get("id") or ""))
        answers = tuple(span for span in spans if span.of(plain).strip())
        questions.append(Question(name, as_text(pair["question"]), answers if pair["question"].strip() else ()))
    return Context(as_text(str(title or "")), plain, questions)


def _given(answers: Any, text: str) -> Iterator[Span]:
    if isinstance(answers, dict):
        placed = list(zip(answers["text"], answers["answer_start"], strict=True))
    else:
        placed = [(answer["text"], answer["answer_start"]) for answer in answers]
    for answer, start in placed:
        span = Span(0, len(str(answer))).shifted(int(start))
        if span.start >= 0 and span.of(text) == str(answer):
            yield span


def _detected(pair: dict[str, Any], text: str) -> Iterator[Span]:
    """The first mention of each answer. MRQA's spans include their end, and may differ from its text in case."""
    for answer in pair["detected_answers"]:
        spans = (Span(int(first), int(last) + 1) for first, last in answer["char_spans"])
        for span in spans:
            if 0 <= span.start < span.end <= len(text) and words(span.of(text)) == words(str(answer["text"])):
                yield span
                break
