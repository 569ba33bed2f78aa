"""Reads options that are an amount, a date or a time, so that they can be compared and put in order."""

import re
from typing import NamedTuple

from qagplus.words import words

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MONTHS = "january february march april may june july august september october november december"
_NUMBERS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_NUMBERS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MONTH_NUMBERS = {word: value for value, word in enumerate(_MONTHS.split(), 1)}
_DIGITS = re.compile(r"(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)(?::(\d\d))?(st|nd|rd|th|s)?", re.ASCII)
_MOST_WORDS = 6


class Quantity(NamedTuple):
    """Quantities with the same `frame` sort by `value`."""

    frame: str
    value: float


def quantity(text: str) -> Quantity | None:
    """None unless the text is short and holds exactly one amount, one time of day, or one date without a year."""
    frame, amounts, month, open_ended = re.findall(r"[$€£%]|(?<!\w)[-−](?=\d)", text), [], 0, False
    for word in words(re.sub(r"(?i)\b([ap])\.m\b", r"\1m", text)):
        digits = _DIGITS.fullmatch(word)
        if digits:
            amounts.append(float(digits[1].replace(",", "")) + int(digits[2] or 0) / 60)
            frame += ["s"] * (digits[3] == "s")
        elif word in _NUMBERS and open_ended:
            amounts[-1] += _NUMBERS[word]
        elif word in _NUMBERS:
            amounts.append(_NUMBERS[word])
        elif word in _SCALES and amounts:
            amounts[-1] *= _SCALES[word]
        elif word in _MONTH_NUMBERS and word.title() in text and not month:
            month = _MONTH_NUMBERS[word]
        elif word in ("am", "pm") and amounts:
            amounts[-1] = amounts[-1] % 12 + 12 * (word == "pm")
            frame.append("o'clock")
        elif word not in ("a", "an", "the"):
            frame.append(word.removesuffix("s"))
        open_ended = word in _TENS.split()
    if len(amounts) > 1 or not (amounts or month) or len(frame) > _MOST_WORDS:
        return None
    value = amounts[0] if amounts else 0
    if month:
        is_day = value <= 31
        return Quantity(
            " ".join([*frame, "day" if is_day else "year"]), month * 32 + value if is_day else value * 12 + month
        )
    return Quantity(" ".join(frame), -value if {"bc", "bce", "-", "−"} & set(frame) else value)
