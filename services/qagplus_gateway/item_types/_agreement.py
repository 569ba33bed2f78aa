"""Subject-verb agreement: the gap is a sentence's main verb."""

import re
from collections.abc import Iterator
from random import Random

from qagplus.sentences import Span
from qagplus_gateway.item_types._clauses import Token, is_plural, main_clause, tokens_of, word_at
from qagplus_gateway.item_types._rated_gaps import Draft, nearby
from qagplus_gateway.item_types._word_classes import AUXILIARIES, inflected, tags

_MARGIN = 3.0
_EITHER_NUMBER = re.compile(
    r"""group|team|family|staff|committee|council|government|company|firm|board|crew|class|audience|public|jury|club
    |community|population|couple|pair|crowd|band|party|army|police|management|department|union|panel|faculty|school
    |generation|household|authority|agency|bank|orchestra|choir|trust|charity|herd|flock|swarm|colony|youth|personnel
    |number|majority|minority|variety|range|series|set|host|lot|handful|total|rest|remainder|half|third|quarter|part
    |percent|percentage|proportion|portion|fraction|share|bulk|plenty|dozen|combination|mixture|collection|array|kind
    |type|sort|data|media|bacteria|criteria|algae|\w*fish|sheep|deer|salmon|trout|cod|bison|cattle|\w+craft|offspring
    |\w*plankton|livestock|prey|today|(hundred|thousand|\w+illion)s?
    |\w+ics|(second|minute|hour|day|week|month|year|dollar|pound|mile|\w*meter|\w*metre)s""",
    re.VERBOSE,
)
"""Nouns that take a singular or a plural verb, by sense or by dialect."""
_BE = {
    "is": ("are", "were", "have been"),
    "are": ("is", "was", "has been"),
    "was": ("were", "are", "have been"),
    "were": ("was", "is", "has been"),
}


def agreement_drafts(passage: str, sentences: list[Span], chooser: Random) -> Iterator[Draft]:
    for sentence in sentences:
        tokens = tokens_of(passage, sentence)
        clause = main_clause(tokens)
        if not clause or not _shows_number(passage, tokens, clause.subject):
            continue
        subject, (verb, gap) = tokens[clause.subject].word, tokens[clause.verb]
        plural = is_plural(subject)
        disagreeing = _in_other_number(verb)
        if not disagreeing or gap.of(passage) != verb or plural != (verb in ("are", "were") or verb[-1] != "s"):
            continue
        number, other = ("plural", "singular") if plural else ("singular", "plural")
        wrong = dict.fromkeys(disagreeing, f"This verb is {other}, but its subject, “{subject}”, is {number}.")
        wrong |= dict.fromkeys(
            _not_finite(verb, word_at(tokens, clause.verb + 1)),
            f"This form cannot be a main verb, so the subject “{subject}” is left without one.",
        )
        first, *rest = wrong
        between = [token.word for token in tokens[clause.subject + 1 : clause.verb] if tags(token.word)]
        misleading = bool(between) and bool(tags(between[-1]) & {"NN", "NNS"}) and is_plural(between[-1]) != plural
        yield Draft(
            gap,
            verb,
            f"The subject, “{subject}”, is {number} and needs a {number} main verb.",
            {option: wrong[option] for option in (first, *chooser.sample(rest, min(len(rest), 2)))},
            sentence,
            nearby(passage, gap, sentence, 30, 2),
            _MARGIN,
            0.95 if misleading else 0.8 if len(between) > 1 else 0.6,
        )


def _shows_number(passage: str, tokens: list[Token], place: int) -> bool:
    """Whether it is a common noun of one number only."""
    word, span = tokens[place]
    is_name = place > 0 and span.of(passage) != word
    return len(tags(word) & {"NN", "NNS"}) == 1 and not is_name and not _EITHER_NUMBER.fullmatch(word)


def _in_other_number(verb: str) -> tuple[str, ...]:
    """The same tense comes first. Every form differs from the verb in number, never in tense alone."""
    if verb in AUXILIARIES:
        return {**_BE, "has": ("have",), "have": ("has",)}.get(verb, ())
    base, singular, participle = (inflected(verb, tag) for tag in ("VB", "VBZ", "VBN"))
    # "Spread" is also a past tense, which agrees with any subject.
    if not (base and singular and participle) or "VBD" in tags(base):
        return ()
    return {singular: (base, f"have {participle}"), base: (singular, f"has {participle}")}.get(verb, ())


def _not_finite(verb: str, following: str) -> list[str]:
    infinitive = f"to {inflected(verb, 'VB')}"
    return [infinitive] if following.endswith("ing") else [infinitive, inflected(verb, "VBG")]
