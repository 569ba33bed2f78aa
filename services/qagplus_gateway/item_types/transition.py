"""A gap for the author's own connective. The wrong options signal relations that exclude the author's."""

import asyncio
import re
from collections.abc import Iterator
from random import Random

from qagplus.sentences import Span
from qagplus.words import words
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.item_types._clauses import clause_at, tokens_of
from qagplus_gateway.item_types._connectives import ADVERBIALS, BARE_ADVERBS, CONJUNCTIONS, Relation
from qagplus_gateway.item_types._rated_gaps import (
    Draft,
    are_neighbours,
    chooser_for,
    nearby,
    plain_sentences,
    rated_items,
)
from qagplus_gateway.item_types._word_classes import AUXILIARIES, FUNCTION_WORDS

HIDES_TEXT = True
_QUESTION = "Which choice completes the text with the most logical transition?"
_QUESTIONS = {
    "act": "Which transition word or phrase is most logical in context?",
    "toeic": "Select the best answer to complete the text.",
}
_MARGIN = 7.5
_WORDS_RATED_AFTER = 22
_LONGEST_FRONTED = 32
"""The model must read both clauses after a conjunction that opens its sentence, once for every option."""
_HEDGE = re.compile(r"\w+ly|also|just|even|perhaps|maybe|part|least|often|sometimes|rather")
_FAMILIES = (ADVERBIALS, BARE_ADVERBS, CONJUNCTIONS)
_KEYS = {key for family in _FAMILIES for relation in family.values() for key in relation.keys}
_CONNECTIVE = re.compile(rf"\b({'|'.join(sorted(_KEYS, key=len, reverse=True))})(?=,? )(?<!so(?= that))", re.IGNORECASE)


async def write(job: Job, attempt: Attempt) -> Outcome:
    drafts = await asyncio.to_thread(_drafts, job.passage, attempt)
    return await rated_items(job, attempt, "transition", _QUESTIONS.get(job.exam.name, _QUESTION), drafts)


def _drafts(passage: str, attempt: Attempt) -> list[Draft]:
    chooser, drafts = chooser_for(attempt), list[Draft]()
    for sentence in plain_sentences(passage, attempt):
        previous = next((each for each in attempt.window.sentences if are_neighbours(passage, each, sentence)), None)
        for match in _CONNECTIVE.finditer(passage, *sentence):
            gap = Span(*match.span())
            drafts += _adverbial(passage, gap, sentence, previous, chooser)
            drafts += _conjunction(passage, gap, sentence, chooser)
    chooser.shuffle(drafts)
    return sorted(drafts, key=lambda draft: -draft.promise)


def _adverbial(passage: str, gap: Span, sentence: Span, previous: Span | None, chooser: Random) -> Iterator[Draft]:
    """Words like "however", which tie a statement to the one before it."""
    before, has_comma = passage[sentence.start : gap.start], passage[gap.end] == ","
    if has_comma and before.endswith("; "):
        yield from _draft(passage, gap, sentence, ADVERBIALS, 0.95, chooser)
    # Further in, or in a second clause, it may look back to its own sentence.
    elif previous and len(before.split()) <= 10 and not re.search(r"[;:]|\b(and|but|or|which|that)\b", before):
        both = Span(previous.start, sentence.end)
        if has_comma and not before:
            yield from _draft(passage, gap, both, ADVERBIALS, 0.95, chooser)
        elif has_comma and before.endswith(", ") and "for " not in gap.of(passage):
            yield from _draft(passage, gap, both, ADVERBIALS, 0.9, chooser)
        elif not has_comma and before and (before.split()[-1] in AUXILIARIES or _precedes_verb(passage, gap, sentence)):
            yield from _draft(passage, gap, both, BARE_ADVERBS, 0.8, chooser)


def _precedes_verb(passage: str, gap: Span, sentence: Span) -> bool:
    tokens = tokens_of(passage, sentence)
    clause = clause_at(tokens, 0)
    return bool(clause and tokens[clause.verb - 1].span == gap)


def _conjunction(passage: str, gap: Span, sentence: Span, chooser: Random) -> Iterator[Draft]:
    """Words like "because", which tie two clauses of one sentence."""
    word, before, text = gap.of(passage).lower(), passage[sentence.start : gap.start], sentence.of(passage)
    if not clause_at(tokens_of(passage, Span(gap.end, sentence.end)), 0):
        return
    # With a perfect tense, "since" may speak of time.
    if word == "since" and re.search(r"\b(has|have|had)\b", text):
        return
    # A parallel clause would show the key.
    if words(text).count(word) > 1:
        return
    if not before:
        fits = word not in ("but", "yet", "so") and "," in text and len(text.split()) <= _LONGEST_FRONTED
    else:
        # After "partly" or "is", grammar alone would pick "because".
        last = before.split()[-1]
        is_free = word in ("because", "unless") and last not in FUNCTION_WORDS and not _HEDGE.fullmatch(last)
        fits = len(before.split()) >= 5 and (last.endswith(",") or is_free)
    if fits:
        yield from _draft(passage, gap, sentence, CONJUNCTIONS, 0.6 if word in ("but", "so", "if") else 0.75, chooser)


def _draft(
    passage: str, gap: Span, sentences: Span, family: dict[str, Relation], promise: float, chooser: Random
) -> Iterator[Draft]:
    key, is_conjunction = gap.of(passage), family is CONJUNCTIONS
    for relation in (relation for relation in family.values() if key.lower() in relation.keys):
        first, *others = relation.excludes
        chooser.shuffle(others)
        wrong = {}
        # Two sentences allow more readings than two clauses do, so an adverb must beat a fourth rival too.
        for rival in (family[name] for name in (first, *others[: 2 if is_conjunction else 3])):
            option = chooser.choice(rival.offered)
            option = option.capitalize() if key[0].isupper() else option
            wrong[option] = f"“{option}” would introduce {rival.signals}, but the text gives {relation.signals}."
        rated = nearby(passage, gap, sentences, 50, _WORDS_RATED_AFTER)
        if is_conjunction and gap.start == sentences.start:
            rated = sentences
        reason = f"“{key}” introduces {relation.signals}, which is what the text gives."
        yield Draft(gap, key, reason, wrong, sentences, rated, _MARGIN, promise)
