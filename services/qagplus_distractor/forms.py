"""The grammatical form of an option, as far as its first word shows it."""

from qagplus.words import words

_FORMS = {
    "to": "infinitive",
    "because": "reason",
    "that": "that-clause",
    "so": "so-clause",
    "whether": "whether-clause",
}


def form(option: str) -> str:
    first, second, *_ = [*words(option), "", ""]
    if first == "by" and second.endswith("ing"):
        return "by-gerund"
    return _FORMS.get(first, "other")


def tidy(option: str) -> str:
    """A capital first and no final stop, so that neither marks an option out. An abbreviation keeps its stop."""
    option = " ".join(option.split()).rstrip(",")
    if option.endswith(".") and "." not in option.split()[-1][:-1]:
        option = option[:-1]
    return option[:1].upper() + option[1:] if option[1:2].islower() or option[1:2] == " " else option
