"""The grammatical form of an option, as far as its first word shows it."""

import re

from qagplus.words import words

_FORMS = {
    "to": "infinitive",
    "because": "reason",
    "that": "that-clause",
    "so": "so-clause",
    "whether": "whether-clause",
}
_OPENINGS = {
    "pronoun": "he she it they",
    "preposition": "in on at by for from with into through during after before until since near along under over",
    "hedge": "about around nearly almost roughly",
}


def opening(option: str) -> str:
    """The kind of its first word. Options that differ in it may all fit, but read as an odd set."""
    return next((kind for kind, listed in _OPENINGS.items() if set(words(option)[:1]) & set(listed.split())), "")


def form(option: str) -> str:
    first, second, *_ = [*words(option), "", ""]
    if first == "by" and second.endswith("ing"):
        return "by-gerund"
    return _FORMS.get(first, "other")


def tidy(option: str) -> str:
    """A capital first and no final stop but an abbreviation's, so that neither marks an option out."""
    option = " ".join(option.split()).rstrip(",").removesuffix(".")
    if re.search(r"\b[A-Za-z]{1,2}\.[A-Za-z]$", option):
        option += "."
    return option[:1].upper() + option[1:] if option[1:2].islower() or option[1:2] == " " else option
