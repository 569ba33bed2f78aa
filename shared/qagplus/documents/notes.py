"""Raised text: an exponent stays, as in 10⁶, and the mark of a footnote goes."""

import re

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_NUMBER = "[⁰¹²³⁴-⁹]{1,3}"
_MARK = re.compile(
    rf"(?:(?<=[.,;:!?”’\"])|(?<=[a-z]{{4}})){_NUMBER}(?:[,–⁻]{_NUMBER})*"
    r"|(?<=\S) ?\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|citation needed|edit)\](?=[\s.,;:\[]|$)"
)


def raised(text: str) -> str:
    return text.translate(_RAISED)


def without_note_marks(text: str) -> str:
    return _MARK.sub("", text)
