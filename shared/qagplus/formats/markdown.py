"""A worksheet and its key in CommonMark."""

import re

from qagplus.formats.catalog import Export
from qagplus.formats.sheets import BLANKS, Line, Sheet, sheet_files
from qagplus.formats.versions import Version

# Besides CommonMark's own marks, those that GitHub and pandoc add: tables, strikethrough, maths and superscripts.
_MARK = re.compile(r"[\\`*_\[\]<|~$^]|&(?=#?\w+;)|^[-+=#>:]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?:\s|$))")
_LINE_BREAK = "  \n"


def write(version: Version) -> Export:
    return Export(sheet_files(version, _draw))


def _draw(sheet: Sheet) -> bytes:
    return ("\n\n".join(_LINE_BREAK.join(map(_line, block)) for block in sheet.blocks) + "\n").encode()


def _line(line: Line) -> str:
    if line.style.heading_level:
        return f"{'#' * line.style.heading_level} {line.text}"
    if line.style is BLANKS:
        return line.text
    emphasis = "**" if line.style.bold else "*" if line.style.italic else ""
    parts = filter(None, map(str.strip, line.text.replace("\t", " · ").split("\n")))
    text = _LINE_BREAK.join(f"{emphasis}{_escape(part)}{emphasis}" for part in parts)
    return f"**{line.label}** {text}" if line.label else text


def _escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARK.sub(r"\\\g<0>", text))
