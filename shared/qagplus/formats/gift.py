"""Moodle's GIFT text format."""

import re

from qagplus.formats.bank import Entry, entries_of
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import left_out
from qagplus.formats.markup import inline
from qagplus.v1.common_pb2 import Quiz


def write(quiz: Quiz) -> Export:
    entries, skipped = entries_of(quiz)
    reason = "GIFT has no question with several typed gaps, which Moodle XML would keep"
    skipped += [left_out(entry.number, reason) for entry in entries if entry.item.typed_answers]
    questions = (_question(entry) for entry in entries if entry.item.options)
    return Export([ExportFile("", "\n".join(questions).encode())], skipped)


def _question(entry: Entry) -> str:
    lines = [f"::{entry.name}::{_field(entry.prompt_html)}{{"]
    for option in entry.item.options:
        feedback = f"#{_field(inline(option.explanation))}" if option.explanation.strip() else ""
        lines.append(f"\t{'=' if option.correct else '~'}{_field(inline(option.text))}{feedback}")
    if entry.evidence:
        lines.append(f"\t####{_field(entry.evidence_html)}")
    return "\n".join([*lines, "}\n"])


def _field(html: str) -> str:
    """The format mark also keeps an option that starts with %50% from being read as a weight."""
    # Not every reader knows the escaped backslash; as an entity, C:\new is safe in all.
    return "[html]" + re.sub(r"[~=#{}:]", r"\\\g<0>", html.replace("\\", "&#92;"))
