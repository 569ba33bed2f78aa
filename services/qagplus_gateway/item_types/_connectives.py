"""Connectives by logical relation, and the relations that exclude one another."""

from typing import NamedTuple


class Relation(NamedTuple):
    signals: str
    keys: tuple[str, ...]
    """The connectives that may be blanked."""
    offered: tuple[str, ...]
    """Those that may be wrong options. One with a second sense, such as "since" or "thus", is not among them."""
    excludes: tuple[str, ...] = ()
    """The relations that wrong options come from. The first is the most tempting."""


# Addition is left out: "moreover" can be defended almost anywhere, and where it stands, so can others.
ADVERBIALS = {
    "contrast": Relation(
        "a contrast with the previous statement",
        ("however", "nevertheless", "nonetheless", "even so", "by contrast", "in contrast", "on the other hand"),
        ("nevertheless", "by contrast", "however"),
        ("result", "example", "likeness", "restatement"),
    ),
    "replacement": Relation(
        "something that takes the place of what came before",
        ("instead",),
        ("instead",),
        ("likeness", "example", "failing", "restatement"),
    ),
    "result": Relation(
        "a result of the previous statement",
        ("therefore", "consequently", "as a result", "thus", "hence", "accordingly", "for this reason"),
        ("therefore", "consequently", "as a result"),
        ("contrast", "likeness", "example", "replacement"),
    ),
    "example": Relation(
        "an example of the previous statement",
        ("for example", "for instance"),
        ("for example", "for instance"),
        ("contrast", "result", "replacement", "failing"),
    ),
    "likeness": Relation(
        "a parallel case",
        ("similarly", "likewise"),
        ("similarly", "likewise"),
        ("result", "replacement", "restatement", "example"),
    ),
    "restatement": Relation(
        "the same point put differently",
        ("in other words",),
        ("in other words",),
        ("contrast", "likeness", "replacement", "failing"),
    ),
    "failing": Relation(
        "what happens if the previous statement does not hold",
        ("otherwise",),
        ("otherwise",),
        ("result", "likeness", "example", "restatement"),
    ),
}

BARE_ADVERBS = {
    "contrast": ADVERBIALS["contrast"]._replace(
        offered=("nevertheless", "nonetheless"), excludes=("result", "likeness", "failing")
    ),
    "result": ADVERBIALS["result"]._replace(
        offered=("therefore", "consequently"), excludes=("contrast", "likeness", "replacement", "failing")
    ),
    **{name: ADVERBIALS[name]._replace(keys=()) for name in ("replacement", "likeness", "failing")},
}
"""Those that can stand before a verb without commas."""

_CONTRASTING = "a fact that contrasts with the other clause"
CONJUNCTIONS = {
    "cause": Relation("a reason", ("because", "since"), ("because",), ("concession", "exception", "purpose", "limit")),
    "concession": Relation(
        _CONTRASTING,
        ("although", "even though", "though", "whereas"),
        ("although", "even though"),
        ("cause", "exception", "purpose", "limit", "precaution", "proviso"),
    ),
    "opposition": Relation(_CONTRASTING, ("but", "yet"), ("but",), ("result", "cause", "choice", "exception")),
    "result": Relation("a result", ("so",), ("so",), ("concession", "cause", "choice", "exception")),
    "condition": Relation("a condition", ("if",), (), ("exception", "purpose", "limit", "comparison")),
    "exception": Relation("an exception", ("unless",), ("unless",), ("cause", "purpose", "comparison", "precaution")),
    "choice": Relation("an alternative", (), ("or",)),
    "comparison": Relation("a comparison of two cases", (), ("whereas",)),
    "limit": Relation("the time at which something stops", (), ("until",)),
    "precaution": Relation("a risk to guard against", (), ("in case",)),
    "proviso": Relation("a requirement", (), ("provided that",)),
    "purpose": Relation("a purpose", (), ("so that",)),
}
