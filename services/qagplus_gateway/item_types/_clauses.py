"""Finds a clause's subject and verb by patterns. Where a word could be read in two ways, it finds nothing."""

import re
from typing import NamedTuple

from qagplus.sentences import Span
from qagplus_gateway.item_types._word_classes import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    SUBORDINATORS,
    classes,
    inflected,
    tags,
)

_TOKEN = re.compile(r"\w+(?:[-'’]\w+|[.,]\d+)*|\S")
_ADVERBS = re.compile("also|still|often|never|always|now|then|thus|first|soon|later|even|once|just|only")
_BEFORE_NOUNS = DETERMINERS | PREPOSITIONS


class Token(NamedTuple):
    word: str
    """In lower case."""
    span: Span


class Clause(NamedTuple):
    """Places in a list of tokens."""

    subject: int
    """The subject's head word."""
    verb: int
    certain: bool
    """False where the verb might be a participle, as in "the method used"."""


def tokens_of(passage: str, sentence: Span) -> list[Token]:
    return [Token(match[0].lower(), Span(*match.span())) for match in _TOKEN.finditer(passage, *sentence)]


def word_at(tokens: list[Token], place: int) -> str:
    return tokens[place].word if 0 <= place < len(tokens) else ""


def comma_after(tokens: list[Token], start: int) -> int | None:
    return next((place for place in range(start, len(tokens)) if tokens[place].word == ","), None)


def main_clause(tokens: list[Token]) -> Clause | None:
    """The clause that opens a sentence, or that follows its introduction."""
    first = word_at(tokens, 0)
    if first in PREPOSITIONS | SUBORDINATORS or (word_at(tokens, 1) == "," and "adverb" in classes(first)):
        comma = comma_after(tokens, 0)
        return clause_at(tokens, comma + 1) if comma else None
    return clause_at(tokens, 0)


def clause_at(tokens: list[Token], start: int) -> Clause | None:
    """The clause whose subject starts there."""
    head = start if word_at(tokens, start) in PRONOUNS else _head(tokens, start)
    if head is None:
        return None
    place = _after_modifiers(tokens, head)
    while _is_adverb(word_at(tokens, place)):
        place += 1
    word, following, subject = word_at(tokens, place), word_at(tokens, place + 1), tokens[head].word
    if word in AUXILIARIES:
        return Clause(head, place, True)
    plain = subject in PRONOUNS or following in ARTICLES
    if "VBD" in tags(word):
        return Clause(head, place, plain or "VBN" not in tags(word))
    if _agrees(subject, word) and (plain or classes(word) == classes(inflected(word, "VB")) == {"verb"}):
        return Clause(head, place, True)
    return None


def is_plural(noun: str) -> bool:
    return "NNS" in tags(noun) or noun in ("people", "i", "you", "we", "they")


def _is_adverb(word: str) -> bool:
    return classes(word) == {"adverb"} or bool(_ADVERBS.fullmatch(word))


def _agrees(subject: str, verb: str) -> bool:
    return ("VBP" if is_plural(subject) else "VBZ") in tags(verb)


def _head(tokens: list[Token], start: int) -> int | None:
    """The last word of a run of determiners, adjectives and nouns."""
    place = start
    while word_at(tokens, place) in DETERMINERS:
        place += 1
    head = None
    while (word := word_at(tokens, place))[:1].isalnum() and word not in FUNCTION_WORDS:
        if head is not None and _ends_noun_phrase(tokens, place):
            break
        if place == start and (classes(word) == {"verb"} or "VBG" in tags(word) or _is_adverb(word)):
            return None
        head = place if "noun" in classes(word) or not tags(word) else None
        place += 1
    return head


def _ends_noun_phrase(tokens: list[Token], place: int) -> bool:
    word, previous = tokens[place].word, tokens[place - 1].word
    if is_plural(previous) or _is_adverb(word) or (tags(word) and "noun" not in classes(word)):
        return "adjective" not in classes(previous) or classes(word) != {"adjective"}
    return "VBD" in tags(word) or ("VBZ" in tags(word) and word_at(tokens, place + 1) in ARTICLES)


def _after_modifiers(tokens: list[Token], head: int) -> int:
    """The place after any prepositional phrases, and one aside between commas, that follow the head."""
    place, subject = head + 1, tokens[head].word
    if subject in PRONOUNS:
        return place
    if word_at(tokens, place) in PREPOSITIONS - {"to"}:
        while _continues_phrase(tokens, place, subject):
            place += 1
    if word_at(tokens, place) == "," and word_at(tokens, place + 1) in ("which", "who", "whose", "a", "an", "however"):
        return (comma_after(tokens, place + 1) or len(tokens)) + 1
    return place


def _continues_phrase(tokens: list[Token], place: int, subject: str) -> bool:
    word, previous = word_at(tokens, place), tokens[place - 1].word
    if word in DETERMINERS:
        return previous in _BEFORE_NOUNS | {"and"}
    if word in FUNCTION_WORDS or not word[:1].isalnum():
        return word in PREPOSITIONS - {"to"} or word == "and"
    if previous in _BEFORE_NOUNS or classes(previous) == {"adjective"}:
        return True
    return not ("VBD" in tags(word) or _agrees(subject, word) or _is_adverb(word))
