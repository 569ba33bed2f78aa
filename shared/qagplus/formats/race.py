"""The layout of the RACE data set: one line a passage or excerpt, so that files can be joined."""

import json

from qagplus.formats.bank import digest
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import key_of, left_out, student_passage
from qagplus.v1.common_pb2 import Item, Quiz

_OPTIONS = 4


def write(quiz: Quiz) -> Export:
    passage = student_passage(quiz)
    articles: dict[str, list[Item]] = {passage: []} if passage else {}
    skipped = []
    for number, item in enumerate(quiz.items, 1):
        if len(item.options) == _OPTIONS:
            articles.setdefault(item.excerpt or passage, []).append(item)
        else:
            skipped.append(left_out(number, f"it has {len(item.options)} options, and RACE holds exactly {_OPTIONS}"))
    return Export([ExportFile("", "".join(_line(*article) for article in articles.items()).encode())], skipped)


def _line(article: str, items: list[Item]) -> str:
    record: dict[str, object] = {
        "id": digest(article),
        "article": article,
        "questions": [item.question for item in items],
        "options": [[option.text for option in item.options] for item in items],
        "answers": [key_of(item)[0] for item in items],
    }
    # A mark in the question would be trained on.
    if any(item.unchecked for item in items):
        record["unchecked"] = [item.unchecked for item in items]
    return f"{json.dumps(record, ensure_ascii=False)}\n"
