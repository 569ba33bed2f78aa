"""Lists of short noun phrases ("A, B, and C")."""

import re
from dataclasses import dataclass

from qagplus.words import content, words
from qagplus_gateway.item_types._word_classes import (
    FUNCTION_WORDS,
    classes,
    tags,
)

_MEMBER_WORDS = 4
_WORD = r"(?!(?:and|or)\b)[^\W\d][\w'’-]*"
_PHRASE = rf"{_WORD}(?: {_WORD}){{0,{_MEMBER_WORDS - 1}}}"
_LIST = re.compile(rf"(?<![\w'’-])({_PHRASE})((?:, {_PHRASE})+)(,? (?:and|or) )({_PHRASE})")
_VAGUE = frozenset(
    words(
        """thing things respects ways cases others something etc more even also especially often sometimes various
        including concerning"""
    )
)


@dataclass(frozen=True)
class Listing:
    """One reading of where a list starts and ends."""

    before: str
    members: tuple[str, ...]
    joint: str
    after: str

    def text(self, *members: str) -> str:
        *others, last = members or self.members
        return ", ".join(others) + self.joint + last


def readings(sentence: str) -> list[list[Listing]]:
    """For each list, every way to cut its first and last members."""
    found = []
    for match in _LIST.finditer(sentence):
        pieces = [match[1], *match[2].split(", ")[1:]]
        # What comes before the last piece that is no noun phrase is not part of the list.
        start = max((place for place, piece in enumerate(pieces) if not is_noun_phrase(piece)), default=0)
        first, *middle = pieces[start:]
        first_end = match.start() + len(", ".join(pieces[: start + 1]))
        heads, ends = first.split(), match[4].split()
        firsts = [" ".join(heads[cut:]) for cut in range(len(heads))] if middle else []
        lasts = [" ".join(ends[: cut + 1]) for cut in range(len(ends))]
        found.append(
            [
                Listing(
                    sentence[: first_end - len(head)],
                    (head, *middle, end),
                    match[3],
                    sentence[match.start(4) + len(end) :],
                )
                for head in filter(is_noun_phrase, firsts)
                for end in filter(is_noun_phrase, lasts)
            ]
        )
    return list(filter(None, found))


def is_noun_phrase(phrase: str) -> bool:
    """A noun, with at most an article and modifiers before it."""
    *modifiers, head = re.sub(r"^(?:an?|the) ", "", phrase.lower()).split()
    if any(word in FUNCTION_WORDS or word in _VAGUE for word in (*modifiers, head)):
        return False
    if len(modifiers) > 1 and "VBG" in tags(modifiers[0]):
        return False
    is_noun = "noun" in classes(head) or not (tags(head) or head.endswith(("ly", "ed"))) or is_name(phrase)
    return is_noun and not any(classes(word) == {"adverb"} or _is_only_finite(word) for word in modifiers)


def is_name(phrase: str) -> bool:
    return phrase.split()[-1][0].isupper()


def is_plain(listing: Listing) -> bool:
    """Whether the members are parallel, and it is clear where the list ends."""
    members, after = listing.members, listing.after
    named = {is_name(member) for member in (members if listing.before else members[1:])}
    if len(named) > 1 or len({frozenset(content(member)) for member in members}) < len(members):
        return False
    # In "epic and lyric poetry", the last two share their noun.
    if "adjective" in classes(members[-2]) and " " in members[-1]:
        return False
    if re.match(r",? (?:and|or|of|respectively)\b| (?:that|which|who)\b", after):
        return False
    following = re.match(r" (\w+)", after)
    is_closed = not following or following[1] in FUNCTION_WORDS or bool(tags(following[1]) & {"VBD", "VBP"})
    # Without a comma before "and", three phrases are often a remark and a pair.
    is_announced = re.search(r"\b(such as|includ\w+) $", listing.before)
    return is_closed and bool(listing.joint.startswith(",") or len(members) > 3 or is_announced)


def _is_only_finite(word: str) -> bool:
    return classes(word) == {"verb"} and not tags(word) & {"VBG", "VBN"}
