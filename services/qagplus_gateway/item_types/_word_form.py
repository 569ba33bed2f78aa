"""Word form: the gap takes one class of word, and the wrong options are its relatives in other classes."""

import re
from collections.abc import Iterator, Mapping
from random import Random
from typing import cast

from qagplus.passage.english import dictionary
from qagplus.sentences import Span
from qagplus_gateway.item_types._clauses import Token, tokens_of, word_at
from qagplus_gateway.item_types._rated_gaps import Draft, nearby
from qagplus_gateway.item_types._word_classes import (
    ARTICLES,
    AUXILIARIES,
    BE,
    MODALS,
    PREPOSITIONS,
    PRONOUNS,
    classes,
    inflected,
    tags,
)

_MARGIN = 5.0
_SHORTEST_STEM = 4
_LEAST_COUNT = 300
"""In the spelling dictionary's corpus. Nobody is tempted by "particularize"."""
_FALSE_ROOTS = ("avail", "consist", "except", "import", "probe", "depart", "author", "organ", "state", "pass", "part")
_DERIVATIONS = [
    (source, target, *endings.split(">"))
    for source, target, pairs in (
        ("adjective", "adverb", ">ly y>ily le>ly ic>ically"),
        ("adjective", "noun", ">ness y>iness >ity e>ity ble>bility nt>nce nt>ncy ate>acy"),
        ("adjective", "verb", ">ize >en e>ify"),
        ("verb", "noun", ">ion e>ion >ation e>ation y>ication de>sion ce>ction >ment >ance e>ance >ence e>al"),
        ("verb", "adjective", ">ive e>ive >ative e>ative de>sive ce>ctive >able e>able y>iable >ent >ful"),
        ("noun", "adjective", ">al e>al y>ical y>ic >ous y>ious >ful ion>ive"),
    )
    for endings in pairs.split()
]
_DEGREE = re.compile("very|too|quite|so|highly|extremely|relatively|fairly|remarkably|particularly|entirely|equally")
_BE = BE | {"be", "been"}


def word_form_drafts(passage: str, sentences: list[Span], chooser: Random) -> Iterator[Draft]:
    for sentence in sentences:
        tokens = tokens_of(passage, sentence)
        for place, (word, gap) in enumerate(tokens):
            if gap.of(passage) != word or sentence.of(passage).count(word) > 1 or not (slot := _slot(tokens, place)):
                continue
            needed, why = slot
            wrong = _wrong_forms(word, needed, chooser)
            # Against three forms of one verb, the key would be the odd one out.
            if len(set(wrong.values())) < 2:
                continue
            # "A" or "an" would rule options out by their sound.
            if word_at(tokens, place - 1) in ("a", "an") and len({form[0] in "aeiou" for form in (word, *wrong)}) > 1:
                continue
            yield Draft(
                gap,
                word,
                f"The gap needs {_named(needed)} {why}.",
                {form: _why_wrong(form, needed) for form in wrong},
                sentence,
                nearby(passage, gap, sentence, 10, 3),
                _MARGIN,
                0.95 if len(set(wrong.values())) == 3 else 0.8,
                answer=word,
            )


def _slot(tokens: list[Token], place: int) -> tuple[str, str] | None:
    """The one class of word that its neighbours allow there, and why."""
    earlier, before, word, after, later = (word_at(tokens, place + step) for step in range(-2, 3))
    own = classes(word)
    if own == {"adverb"} and word.endswith("ly"):
        if (before in _BE | {"has", "have", "had"} and "VBN" in tags(after)) or (
            before in MODALS and "VB" in tags(after)
        ):
            return "adverb", f"to modify the verb “{after}”"
        if (
            (before in PRONOUNS or classes(before) == {"noun"})
            and classes(after) == {"verb"}
            and "VBG" not in tags(after)
        ):
            return "adverb", f"to modify the verb “{after}”"
        if before in _BE and classes(after) == {"adjective"} and not tags(later):
            return "adverb", f"to modify the adjective “{after}”"
    ends_phrase = after in PREPOSITIONS | AUXILIARIES or after == "."
    if own == {"noun"} and ends_phrase and before in ARTICLES:
        return "noun", f"after “{before}”"
    if own == {"noun"} and ends_phrase and earlier in ARTICLES and classes(before) == {"adjective"}:
        return "noun", f"for the adjective “{before}” to describe"
    if own == {"verb"} and "VB" in tags(word) and (before in MODALS or (before == "to" and after in ARTICLES)):
        return "verb", f"in its base form after “{before}”"
    if own == {"adjective"}:
        if earlier in _BE and _DEGREE.fullmatch(before) and (after in PREPOSITIONS or after in (",", ".", "that")):
            return "adjective", f"after “{earlier} {before}”"
        if before in ARTICLES and classes(after) == {"noun"} and not tags(later):
            return "adjective", f"to describe the noun “{after}”"
    return None


def _wrong_forms(word: str, needed: str, chooser: Random) -> dict[str, str]:
    """Up to three relatives that can never be of the needed class, and their classes: as many as there are."""
    family = {form: its for form, its in _family(word, needed).items() if needed not in classes(form)}
    nearest = {its: form for form, its in reversed(family.items())}
    spares = [(form, its) for form, its in family.items() if form not in nearest.values()]
    if verb := nearest.get("verb"):
        # A participle can stand for an adjective.
        spares += [(inflected(verb, tag), "verb") for tag in (("VBZ",) if needed == "adjective" else ("VBZ", "VBD"))]
    if nearest.get("noun", "").endswith(("ion", "ment", "ence")):
        spares.append((inflected(nearest["noun"], "NNS"), "noun"))
    spares = [(form, its) for form, its in spares if _is_familiar(form) and needed not in classes(form)]
    chooser.shuffle(spares)
    return dict([*((form, its) for its, form in nearest.items()), *spares][:3])


def _family(word: str, word_class: str) -> dict[str, str]:
    """Words up to two suffixes away, not counting "-ly", nearest first, and their classes."""
    family = {word: word_class}
    for step in range(3):
        for member, member_class in list(family.items()):
            for relative, its in _derived(member, member_class):
                if (
                    _is_familiar(relative)
                    and relative not in _FALSE_ROOTS
                    and (step < 2 or "adverb" in (its, word_class))
                ):
                    family.setdefault(relative, its)
    return family


def _is_familiar(word: str) -> bool:
    return cast(Mapping[str, int], dictionary()).get(word, 0) >= _LEAST_COUNT


def _derived(word: str, word_class: str) -> Iterator[tuple[str, str]]:
    for source, target, plain, suffixed in _DERIVATIONS:
        for own, other, old, new in ((source, target, plain, suffixed), (target, source, suffixed, plain)):
            stem = word.removesuffix(old)
            applies = own == word_class and word.endswith(old) and len(stem) >= _SHORTEST_STEM
            if applies and other in classes(stem + new):
                yield stem + new, other


def _why_wrong(form: str, needed: str) -> str:
    first, *others = sorted(classes(form))
    if others or "VBN" in tags(form):
        return f"The gap needs {_named(needed)}, and “{form}” is not one."
    return f"The gap needs {_named(needed)}, but “{form}” is {_named(first)}."


def _named(word_class: str) -> str:
    return f"an {word_class}" if word_class[0] == "a" else f"a {word_class}"
