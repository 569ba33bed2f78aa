"""Splits a data set as the QAG+ paper does, and writes each part as SQuAD JSON and as a list of contexts."""

import hashlib
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from qagplus.errors import InvalidInputError
from qagplus.files import replacing
from qagplus_training.squad import Context, read_contexts, report_unanswered

_PARTS = ("train", "validation", "test")


def write_splits(data: Sequence[Path], dev: Sequence[Path], folder: Path, seed: int) -> None:
    outputs = {part: (folder / f"{part}.json", folder / f"{part}-contexts.json") for part in _PARTS}
    for path in (path for paths in outputs.values() for path in paths if path.exists()):
        if any(map(path.samefile, [*data, *dev])):
            raise InvalidInputError(f"{path} is an input and would be overwritten; choose another output folder")
    for pairs, texts in outputs.values():
        if pairs.exists() and not texts.exists():
            raise InvalidInputError(
                f"{pairs} is not from an earlier split and would be overwritten; choose another folder"
            )
    parts = split(read_set(data), read_set(dev), seed)
    folder.mkdir(parents=True, exist_ok=True)
    for part, contexts in parts.items():
        pairs, texts = outputs[part]
        _write(texts, [context.text for context in contexts], indent=0)
        _write(pairs, as_squad(contexts))
        questions = sum(len(context.questions) for context in contexts)
        print(f"{pairs}: {questions:,} questions on {len(contexts):,} contexts", file=sys.stderr)


def read_set(paths: Sequence[Path]) -> list[Context]:
    """Each context once, with its questions that have an answer."""
    merged: dict[str, Context] = {}
    for path in paths:
        contexts = list(read_contexts(path))
        questions = [question for context in contexts for question in context.questions]
        if not any(question.answers for question in questions):
            raise InvalidInputError(f"{path} holds no question whose answer stands where the file says it does")
        report_unanswered(path, questions)
        for context in contexts:
            if answered := [question for question in context.questions if question.answers]:
                merged.setdefault(context.text, replace(context, questions=[])).questions.extend(answered)
    return [replace(context, questions=list(dict.fromkeys(context.questions))) for context in merged.values()]


def split(data: list[Context], dev: list[Context], seed: int) -> dict[str, list[Context]]:
    """Halves `dev` and trains on `data` or, with no `dev`, cuts `data` 60/20/20. No context is in two parts."""
    if not dev:
        return dict(zip(_PARTS, _cut(data, (0.6, 0.8), seed), strict=True))
    held_out = {context.text for context in dev}
    train = [context for context in data if context.text not in held_out]
    if len(train) < len(data):
        print(f"Contexts kept out of training because --dev has them: {len(data) - len(train):,}", file=sys.stderr)
    return dict(zip(_PARTS, [train, *_cut(dev, (0.5,), seed)], strict=True))


def _cut(contexts: list[Context], shares: Iterable[float], seed: int) -> list[list[Context]]:
    """Drawn by hash, so that neither the files' order nor their format matters. Each part keeps the files' order."""
    drawn = sorted(range(len(contexts)), key=lambda at: hashlib.sha256(f"{seed} {contexts[at].text}".encode()).digest())
    cuts = [0, *(round(share * len(drawn)) for share in shares), len(drawn)]
    return [[contexts[at] for at in sorted(drawn[start:end])] for start, end in pairwise(cuts)]


def as_squad(contexts: list[Context]) -> dict[str, Any]:
    articles = groupby(contexts, lambda context: context.title)
    data = [{"title": title, "paragraphs": list(map(_paragraph, members))} for title, members in articles]
    return {"version": "1.1", "data": data}


def _paragraph(context: Context) -> dict[str, Any]:
    pairs = [
        {
            "id": question.id or hashlib.sha256(f"{context.text} {question}".encode()).hexdigest()[:24],
            "question": question.text,
            "answers": [{"text": span.of(context.text), "answer_start": span.start} for span in question.answers],
        }
        for question in context.questions
    ]
    return {"context": context.text, "qas": pairs}


def _write(path: Path, value: Any, indent: int | None = None) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(value, ensure_ascii=False, indent=indent) + "\n", encoding="utf-8")
