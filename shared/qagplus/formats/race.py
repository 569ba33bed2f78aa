"""The layout of the RACE data set: one line a passage, so that files can be joined."""

import json

from qagplus.formats.bank import digest
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import key_of, left_out
from qagplus.v1.common_pb2 import Quiz

_OPTIONS = 4


def write(quiz: Quiz) -> Export:
    items, skipped = [], []
    for number, item in enumerate(quiz.items, 1):
        if len(item.options) == _OPTIONS:
            items.append(item)
        else:
            skipped.append(left_out(number, f"it has {len(item.options)} options, and RACE holds exactly {_OPTIONS}"))
    record = {
        "id": digest(quiz.passage),
        "article": quiz.passage,
        "questions": [item.question for item in items],
        "options": [[option.text for option in item.options] for item in items],
        "answers": [key_of(item)[0] for item in items],
    }
    return Export([ExportFile("", f"{json.dumps(record, ensure_ascii=False)}\n".encode())], skipped)
