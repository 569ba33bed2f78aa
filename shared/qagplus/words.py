"""Compares short English texts by their words."""

import re
import unicodedata

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those some any each such of to in on at by for with from into onto as than about
        and or but if so because while it its they their them he his him she her we our us you your i my me s t
        is are was were be been being am do does did has have had having will would can could may might must shall
        should what which who whom whose when where why how there then also very own one other""",
    )
)
_SUFFIX = re.compile(r"(?<=\w{3})(ing|ed|ies|es|ly|s|e|y)$")


def words(text: str) -> list[str]:
    """Case-folded words; a number keeps its inner punctuation."""
    return re.findall(r"\d+(?:[.,:]\d+)+|\w+", unicodedata.normalize("NFKC", text).casefold())


def stems(text: str) -> set[str]:
    """The words that carry meaning, without their endings."""
    return {_SUFFIX.sub("", word) if word.isalpha() else word for word in words(text) if word not in STOP_WORDS}


def content(text: str) -> set[str]:
    """Stems cut short, so that "produce" and "production" count as one."""
    return {stem[:6] if stem.isalpha() else stem for stem in stems(text)}


def presence(text: str, source: str) -> float:
    """The share of the content of `text` that `source` has too."""
    own = content(text)
    return len(own & content(source)) / len(own) if own else 0.0


def similarity(first: str, second: str) -> float:
    """Jaccard similarity of content."""
    left, right = content(first), content(second)
    return len(left & right) / len(left | right) if left | right else 0.0


def contains(text: str, phrase: str) -> bool:
    """Whether the words of `phrase`, less a leading article, stand in a row in `text`."""
    run = re.sub(r"^(an?|the) ", "", " ".join(words(phrase)))
    return bool(run) and f" {run} " in f" {' '.join(words(text))} "


def has_narrator(text: str, start: int = 0, end: int | None = None) -> bool:
    """Whether that part of the text says "I" or "we" outside quotation marks."""
    narration = re.sub('[“"][^”"]*[”"]?', lambda quoted: " " * len(quoted[0]), text)
    return bool(re.search(r"\b(I|me|us|[Mm]y|[Ww]e|narrator)\b", narration[start:end]))
