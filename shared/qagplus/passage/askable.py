"""Separates what a passage says from its furniture: titles, headers, signatures, references."""

import re
from collections.abc import Iterator

from qagplus.passage.english import WORD
from qagplus.passage.lines import HEADER_FIELD, LIST_MARKER, PAGE_NUMBER, ends_sentence
from qagplus.sentences import Span, sentence_spans
from qagplus.words import STOP_WORDS

_HEADING_WORDS = 14
_GREETING = re.compile(
    r"(?:Dear|Hi|Hello|Hey|Greetings|Good (?:morning|afternoon|evening)|To whom it may concern)\b"
    r"(?:[^.!?]{0,12}\.){0,2}[^.!?]{0,50}(?<![.?])[,:!]?",
    re.I,
)
_SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:(?:all )?(?:the |my )?best|kind(?:est)?|warm(?:est)?|many|much) ?)?"
    r"(?:regards|wishes|thanks|thank you|love|cheers|warmly|yours|(?:yours )?(?:sincerely|faithfully|truly)"
    r"|(?:sincerely|respectfully|cordially)(?: yours)?)?(?:[,.!]|(?-i:,(?: [A-Z][\w.]*){1,3}))?",
    re.I,
)
_REFERENCES_HEADING = re.compile(
    r"(?:\d+\.? )?(?:references|bibliography|works cited|sources|further reading|external links):?", re.I
)
_CITES = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?(?:[.,;:)]|$)|https?://|\bdoi\b|\bISBN\b|\bn\.d\.")
_REFERENCE = re.compile(
    r"[A-Z][\w'’-]+, (?:[A-Z]\.[ -]?)+(?:,|&|and |et al|\()[^()]{0,200}?\(?\d{4}[a-z]?\)\."
    r"|[↑^] |(?:Sources?|Photo|Credit): |(?:Adapted|Retrieved|Reprinted) from |©|Copyright (?:©|\(c\)|\d)"
    r"|(?:https?://|www\.)\S+$"
)
_DIVISION = re.compile(
    r"(?i:chapter|part|section|unit|lesson|passage|figure|fig\.|table) (?:\d+(?:\.\d+)*+|[IVX]+)\b(?!,? [a-z])"
)
_DOT_LEADER = re.compile(r"(?: ?\.){5} ?\d+$")
_DETAIL = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b|[$£€] ?\d|\d ?%|^(?:when|where|time|date|place|venue|\w+day): ", re.I)
_LABELLED = re.compile(r"[^:]{1,30}: \S")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|will|must|may|can|cannot|should|[Pp]lease|[Dd]o not)\b")
_QUESTION_WORD = re.compile(r"(?:how|why|what|when|where|who|which)\b", re.I)


def askable_sentences(passage: str) -> list[Span]:
    """Those of `sentence_spans` that a question may be asked about. `passage` comes from `clean_passage`."""
    lines = list(re.finditer(r".+", passage))
    return [
        span.shifted(line.start())
        for line, wanted in zip(lines, _body([line[0] for line in lines]), strict=True)
        if wanted
        for span in sentence_spans(line[0])
        if WORD.search(span.of(line[0]))
    ]


def _body(lines: list[str]) -> Iterator[bool]:
    """For each line, whether it is part of what the passage says."""
    in_signature = in_references = in_notice = False
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        in_signature = bool(_SIGN_OFF.fullmatch(line)) or (in_signature and _could_sign(line))
        in_references = bool(_REFERENCES_HEADING.fullmatch(line) or (in_references and _CITES.search(line)))
        wanted = not (
            in_signature
            or in_references
            or _is_header(above, line, below)
            or _GREETING.fullmatch(line)
            or _REFERENCE.match(line)
            or _DOT_LEADER.search(line[-20:])
            or PAGE_NUMBER.fullmatch(line)
            or _is_heading(above, line, below, in_notice)
        )
        in_notice = wanted and not ends_sentence(line) and not LIST_MARKER.match(line)
        yield wanted


def _is_header(above: str, line: str, below: str) -> bool:
    """A lone "Date:" belongs to a notice, and a whole email may have been pasted as one line."""
    if ends_sentence(line) and len(line.split()) > _HEADING_WORDS:
        return False
    field = HEADER_FIELD.match(line)
    return bool(field and (field[1].lower() != "date" or HEADER_FIELD.match(above) or HEADER_FIELD.match(below)))


def _could_sign(line: str) -> bool:
    return len(line.split()) <= _HEADING_WORDS and (not ends_sentence(line) or _is_title_case(line))


def _is_title_case(line: str) -> bool:
    return not any(word.islower() and len(word) > 3 and word not in STOP_WORDS for word in WORD.findall(line))


def _is_heading(above: str, line: str, below: str, in_notice: bool) -> bool:
    length = len(line.split())
    if length > _HEADING_WORDS or not (above or below):
        return False
    if _DIVISION.match(line):
        return True
    if marker := LIST_MARKER.match(line):
        if not line[0].isdigit() or LIST_MARKER.match(above) or LIST_MARKER.match(below):
            return False
        line = line[marker.end() :]
    if line.endswith("?"):
        return line[0].isalpha() and len(sentence_spans(line)) == 1
    if ends_sentence(line) or _DETAIL.search(line):
        return False
    if line.endswith(":"):
        return length <= 3
    if _VERB.search(line) and not _QUESTION_WORD.match(line) and not _is_title_case(line):
        return not above and ends_sentence(below)
    if not above:
        return True
    opens_section = ends_sentence(below) or bool(LIST_MARKER.match(below))
    if _LABELLED.match(line) or not _is_title_case(line) or (line.isupper() and length > 3):
        return opens_section and not in_notice
    return True
