"""Brings text into its clean form, or refuses it."""

import re
import unicodedata

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.passage.english import is_english
from qagplus.passage.wrapping import unwrap

NOT_TEXT = "The input is binary data, not text."

_LINE_END = re.compile("\r\r?\n|[\r\v\f\x85\u2028]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_REPLACEMENTS = {
    "\n": "\n",
    "\u2029": "\n\n",
    "\uf0b7": "•",  # Word's bullet, from the Symbol font
    "\ufffc": "",  # stands for a picture in copied text
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}


def clean_passage(text: str) -> str:
    """Returns `text` in NFC with one paragraph a line and a blank line between them. Cleaning twice changes nothing.

    Raises InvalidInputError when the text is too long, empty, binary or not English.
    """
    check_length(len(text))
    text = _LINE_END.sub("\n", _TERMINAL_COLOUR.sub("", text))
    if _is_binary(text):
        raise InvalidInputError(NOT_TEXT)
    text = text.replace("\xad\n", "-\n").translate({ord(each): _visible(each) for each in set(text)})
    if _has_pile_of_marks(text):
        raise InvalidInputError(NOT_TEXT)
    paragraphs = unwrap(unicodedata.normalize("NFC", text))
    passage = unicodedata.normalize("NFC", "\n\n".join(paragraphs))
    check_length(len(passage))
    if not any(map(str.isalpha, passage)):
        raise InvalidInputError("The passage has no words." if passage else "The passage is empty.")
    if not is_english(passage):
        raise InvalidInputError("The passage does not seem to be in English, the only language that QAG+ reads.")
    return passage


def check_length(characters: int) -> None:
    if characters > limits.PASSAGE_CHARACTERS:
        raise InvalidInputError(
            f"The passage has {characters:,} characters, and the limit is {limits.PASSAGE_CHARACTERS:,}."
        )


def _is_binary(text: str) -> bool:
    """Text may have a few stray control codes; in other data they are about one byte in ten, or more."""
    unreadable = len(re.findall("[\0-\x08\x0e-\x1f\x7f-\x9f\ufffd]", text))
    return unreadable >= 3 and unreadable > 0.05 * len("".join(text.split()))


def _has_pile_of_marks(text: str) -> bool:
    """No script stacks 30 accents, and normalising such a run takes quadratic time."""
    marks = "".join(each for each in set(text) if unicodedata.category(each).startswith("M"))
    return bool(marks and re.search(f"[{marks}]{{30}}", text))


def _visible(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if character.isspace():
        return " "
    invisible = unicodedata.category(character) in ("Cc", "Cf", "Cs") or character in "\ufffe\uffff"
    return "" if invisible else character
