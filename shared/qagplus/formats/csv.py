"""A spreadsheet with one row an item."""

import csv
import re
from io import StringIO

from qagplus.formats.bank import Entry, entries_of
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import LETTERS, key_of, lettered, stem_of
from qagplus.formats.typed import completed_words
from qagplus.v1.common_pb2 import Difficulty, Quiz

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")
_DIFFICULTIES = {value: name.removeprefix("DIFFICULTY_").lower() for name, value in Difficulty.items() if value}


def write(quiz: Quiz) -> Export:
    entries, skipped = entries_of(quiz)
    letters = LETTERS[: max([4, *(len(entry.item.options) for entry in entries)])].lower()
    options, reasons = ([f"{column}_{letter}" for letter in letters] for column in ("option", "explanation"))
    columns = ["number", "question", *options, "answer", "evidence", *reasons, "type", "difficulty", "passage"]
    text = StringIO()
    writer = csv.DictWriter(text, columns, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({column: _inert(cell) for column, cell in _row(entry).items()} for entry in entries)
    # Without the byte-order mark, Excel reads the file in the local code page.
    return Export([ExportFile("", text.getvalue().encode("utf-8-sig"))], skipped)


def _row(entry: Entry) -> dict[str, str]:
    row = {
        "number": str(entry.number),
        "question": stem_of(entry.item),
        "answer": completed_words(entry.item) if entry.item.typed_answers else key_of(entry.item)[0],
        "evidence": entry.evidence,
        "type": entry.item.type,
        "difficulty": _DIFFICULTIES.get(entry.item.difficulty, ""),
        "passage": "\n\n".join(entry.reading),
    }
    for letter, option in lettered(entry.item):
        row |= {f"option_{letter.lower()}": option.text, f"explanation_{letter.lower()}": option.explanation}
    return row


def _inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA_START.match(cell) and not _NUMBER.fullmatch(cell) else cell
