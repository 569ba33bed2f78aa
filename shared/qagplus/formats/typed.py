"""The gaps of an item whose missing letters are typed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qagplus.v1.common_pb2 import Item

GAP = re.compile(r"_+")
_OPENING = re.compile(r"(?<![^\W_])([^\W_]*)_+")


def openings(item: Item) -> list[str]:
    """The letters that are given before each gap."""
    return _OPENING.findall(item.excerpt)


def completed_words(item: Item) -> str:
    """The key, as in "mi[ght], peo[ple]"."""
    return ", ".join(f"{given}[{missing}]" for given, missing in zip(openings(item), item.typed_answers, strict=True))


def countable_excerpt(item: Item) -> str:
    """The excerpt with the underscores of typed gaps set apart, since most fonts join them into one line."""
    return GAP.sub(lambda gap: "\N{NO-BREAK SPACE}".join(gap[0]), item.excerpt) if item.typed_answers else item.excerpt
