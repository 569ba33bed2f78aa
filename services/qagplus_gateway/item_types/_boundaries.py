"""Sentence boundaries: the gap is the join of two clauses, with a word on each side.

Some gaps follow a dependent clause, so that a bare comma is sometimes the key and a full stop sometimes wrong.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from random import Random

from qagplus.sentences import Span
from qagplus_gateway.item_types._clauses import Token, clause_at, comma_after, main_clause, tokens_of, word_at
from qagplus_gateway.item_types._rated_gaps import Draft, are_neighbours, nearby
from qagplus_gateway.item_types._word_classes import FUNCTION_WORDS, SUBORDINATORS

_MARGIN = 2.0
_SHORTEST_CLAUSE = 6
"""In tokens. Style guides let a comma join very short clauses."""
_LONGEST_PAIR = 55
_CONJUNCTIONS = ("and", "but", "or", "so", "yet")
_MARKS = {". ": "a period", "; ": "a semicolon"}
_LOOKING_BACK = ("he", "she", "it", "they", "their", "this", "these")
"""A sentence that starts with one of these is near enough to the one before for a semicolon."""
_REPORTING = re.compile(r"sa(y|ys|id)|(add|argue|explain|note|reason|seem|believe|think|suggest|claim)(s|e?d)?")


def boundary_drafts(passage: str, sentences: list[Span], chooser: Random) -> Iterator[Draft]:
    tokenised = {sentence: tokens_of(passage, sentence) for sentence in sentences}
    for sentence, tokens in tokenised.items():
        yield from _after_dependent_clause(passage, sentence, tokens)
        yield from _inside_sentence(passage, sentence, tokens)
    common = {token.span.of(passage) for tokens in tokenised.values() for token in tokens} | FUNCTION_WORDS
    for first, second in pairwise(sentences):
        left, right = tokenised[first][:-1], tokenised[second]
        # The second sentence's first word must be known to be no name, since the options put it in lower case.
        if are_neighbours(passage, first, second) and right[0].word in common and _are_independent(left, right, False):
            is_close = right[0].word in _LOOKING_BACK and all(token.word != "," for token in (*left, *right))
            join = chooser.choice(list(_MARKS)) if is_close else ". "
            words = left[-1].span.of(passage), "I" if right[0].word == "i" else right[0].word
            gap, both = Span(left[-1].span.start, right[0].span.end), Span(first.start, second.end)
            if len(left) + len(right) <= _LONGEST_PAIR:
                yield from _draft(passage, both, gap, words, _independent_joins(join, "and"), 0.7)


def _inside_sentence(passage: str, sentence: Span, tokens: list[Token]) -> Iterator[Draft]:
    for place, token in enumerate(tokens):
        conjunction = word_at(tokens, place + 1)
        if token.word == ";":
            joins, right = _independent_joins("; ", "and"), tokens[place + 1 :]
        elif token.word == "," and conjunction in _CONJUNCTIONS and word_at(tokens, place + 2) != "that":
            joins, right = _independent_joins(f", {conjunction} ", conjunction), tokens[place + 2 :]
        else:
            continue
        if _are_independent(tokens[:place], right, True):
            yield from _between(passage, sentence, tokens[place - 1], right[0], joins)


def _after_dependent_clause(passage: str, sentence: Span, tokens: list[Token]) -> Iterator[Draft]:
    comma = comma_after(tokens, 0)
    if not comma or tokens[0].word not in SUBORDINATORS or comma_after(tokens, comma + 1):
        return
    dependent = clause_at(tokens[:comma], 1)
    if dependent and dependent.certain and clause_at(tokens, comma + 1):
        clause = f"the dependent clause that begins with “{tokens[0].span.of(passage)}”"
        joins = {
            ", ": f"A comma joins {clause} to the main clause.",
            ". ": f"A period leaves {clause} as a fragment.",
            "; ": f"A semicolon needs an independent clause on each side, so it cannot follow {clause}.",
            ", and ": f"“And” cannot join {clause} to the main clause.",
        }
        yield from _between(passage, sentence, tokens[comma - 1], tokens[comma + 1], joins)


def _are_independent(left: list[Token], right: list[Token], must_be_certain: bool) -> bool:
    """Whether both are clauses that no reading lets a comma, or nothing, join."""
    first, second = main_clause(left), clause_at(right, 0)
    if not first or not second or min(len(left), len(right) - 1) < _SHORTEST_CLAUSE:
        return False
    words = [token.word for token in (*left, *right)]
    in_series = words.count(",") > 2 or any(one == "," and other in _CONJUNCTIONS for one, other in pairwise(words))
    reports = _REPORTING.fullmatch(left[-1].word) or _REPORTING.fullmatch(right[second.verb].word)
    return (second.certain or not must_be_certain) and not (in_series or reports or set(words) & set(";:—–("))


def _independent_joins(join: str, conjunction: str) -> dict[str, str]:
    """The legal join first. "And" without a comma is not offered, since many writers accept it."""
    how = _MARKS.get(join, f"a comma with “{conjunction}”")
    return {
        join: f"Both clauses are independent, and {how} can stand between them.",
        ", ": "A comma alone cannot join two independent clauses: this is a comma splice.",
        " ": "Two independent clauses with nothing between them make a run-on sentence.",
        f" {conjunction}, ": f"Between independent clauses the comma goes before “{conjunction}”, not after it.",
    }


def _between(passage: str, sentence: Span, last: Token, first: Token, joins: Mapping[str, str]) -> Iterator[Draft]:
    words = last.span.of(passage), first.span.of(passage)
    return _draft(passage, sentence, Span(last.span.start, first.span.end), words, joins, 0.9)


def _draft(
    passage: str, sentences: Span, gap: Span, words: tuple[str, str], joins: Mapping[str, str], promise: float
) -> Iterator[Draft]:
    last, first = words
    if last.isalpha() and len(last) > 1 and first.isalpha() and passage[gap.start - 1] == " ":
        (key, reason), *wrong = (
            (last + join + (first[0].upper() + first[1:] if join == ". " else first), why)
            for join, why in joins.items()
        )
        yield Draft(gap, key, reason, dict(wrong), sentences, nearby(passage, gap, sentences, 30, 3), _MARGIN, promise)
