"""Lists of short noun phrases ("A, B, and C"), and the words around one that can stand alone as a stem."""

import re
from dataclasses import dataclass

from qagplus.words import content, words
from qagplus_gateway.item_types._prose import can_open
from qagplus_gateway.item_types._word_classes import (
    AUXILIARIES,
    BE,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SUBORDINATORS,
    classes,
    tags,
)

EXAMPLES_OF = " as examples of "
_MEMBER_WORDS = 4
_STEM_WORDS = 22
_WORD = r"(?!(?:and|or)\b)[^\W\d][\w'’-]*"
_PHRASE = rf"{_WORD}(?: {_WORD}){{0,{_MEMBER_WORDS - 1}}}"
_LIST = re.compile(rf"(?<![\w'’-])({_PHRASE})((?:, {_PHRASE})+)(,? (?:and|or) )({_PHRASE})")
_OPENER = re.compile(
    r"^(?:(?:In addition|In fact|However|Moreover|Furthermore|Indeed|Finally|For example|For instance|Nevertheless),"
    r"|But|Yet|And) "
)
_SETTING = re.compile(r"(?:In|By|At|During|Over|After|Since|From|On|Throughout) [^,]+, ")
_EXAMPLES = re.compile(r",? (?:such as|including) $")
_LINK = re.compile(r" (of|from|on|for|about|concerning) $")
_NEW_CLAUSE = re.compile(r".*(?:, (?:and|but|yet|since|because|whereas)|;) ")
_DENIAL = re.compile(r"\b(?:not|no|never|nor|neither|cannot|without|unable)\b|n['’]t\b", re.IGNORECASE)
_BARE = frozenset(("a", "an", "the"))
_VAGUE = frozenset(
    words("thing things others something etc more even also especially often sometimes various including concerning")
)
_UNSAFE = SUBORDINATORS | frozenset(
    words(
        """i me my we us our you your he him his she her it its they them their this these those such that which who
        whose where whether what how why not no never nor neither t cannot without little few only hardly rarely except
        besides unlike like but both between either other another same also here then said says please as would"""
    )
)
"""With one of these a clause leans on other text, denies something, or may be cut off from what limits it."""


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


@dataclass(frozen=True)
class Frame:
    """What the sentence says of each member."""

    lead: str
    tail: str = ""
    is_claim: bool = True
    """Otherwise it is a noun phrase, which the passage mentions."""

    def around(self, filling: str) -> str:
        return f"{self.lead}{filling}{self.tail}"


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


def frame(listing: Listing) -> Frame | None:
    """Nothing if the members are not parallel, or the stem would not stand alone."""
    before, after, members = _OPENER.sub("", listing.before), listing.after, listing.members
    named = {is_name(member) for member in (members if listing.before else members[1:])}
    if len(named) > 1 or len({frozenset(content(member)) for member in members}) < len(members):
        return None
    if re.search('["“”‘?!]', before + after) or re.match(
        r",? (?:and|or|of|respectively)\b| (?:that|which|who)\b", after
    ):
        return None
    before = _NEW_CLAUSE.sub("", before)
    if _DENIAL.search(before):
        return None
    tail = re.split(r"[,;:(—–]|\.$| (?:and|but|because|while|whereas) ", after)[0].rstrip()
    is_closed = _ends_member(tail) or (words(tail) or [""])[0] in FUNCTION_WORDS
    if examples := _EXAMPLES.search(before):
        kind = _noun_phrase_ending(before[: examples.start()])
        is_plural = kind and words(kind)[0] not in _BARE
        return Frame("", EXAMPLES_OF + kind, is_claim=False) if is_plural and is_closed else None
    if "and" not in listing.joint:
        return None
    clause = _clause(before, re.sub(r"^ all\b", "", tail), after[len(tail) :])
    if not clause and is_closed and (link := _LINK.search(before)):
        owner = _noun_phrase_ending(before[: link.start()])
        return Frame(owner + link[0], is_claim=False) if owner else None
    return clause


def _noun_phrase_ending(text: str) -> str:
    """A plural, or a singular with "a", unless a noun further back could be the one meant."""
    earlier, phrase = text.split(), list[str]()
    while earlier and re.fullmatch(_WORD, earlier[-1]) and _may_extend(phrase, earlier):
        phrase.insert(0, earlier.pop())
    if not phrase or {"of", "and", "or"} & set(earlier[-2:]):
        return ""
    if "NNS" in tags(phrase[-1].lower()):
        return re.sub("^[Cc]ertain ", "", " ".join(phrase))
    return " ".join([earlier[-1], *phrase]) if earlier and earlier[-1].lower() in ("a", "an") else ""


def _may_extend(phrase: list[str], earlier: list[str]) -> bool:
    word = earlier[-1].lower()
    if not phrase:
        return is_noun_phrase(word)
    could_govern = "VBG" in tags(word) or (len(earlier) > 1 and _may_be_verb(word))
    return not could_govern and is_noun_phrase(f"{word} {phrase[-1]}") and word not in _BARE


def _clause(before: str, tail: str, rest: str) -> Frame | None:
    setting = _SETTING.match(before)
    lead, all_words = before[setting.end() if setting else 0 :], words(before + tail)
    if re.search(r"[,;:(—–]", lead) or not _UNSAFE.isdisjoint(all_words) or not can_open(f"{before}x"):
        return None
    if len(content(before + tail)) < 2 or len(all_words) > _STEM_WORDS or not _ends_member(tail):
        return None
    told = words(lead)
    if told and (told[0] in PREPOSITIONS or tags(told[0]) & {"VBG", "VBN"} or classes(told[0]) == {"verb"}):
        return None
    if told and not (told[-1] in PREPOSITIONS | BE or _may_be_verb(told[-1])):
        return None
    if _opens_predicate(tail):
        # "A, B, and C grew", or "Teeth from A, B, and C record a shift".
        is_subject = not told or (told[-1] in PREPOSITIONS and not any(map(_is_finite, told)))
        is_whole = not rest.startswith(" and") and words(tail)[-1] not in FUNCTION_WORDS
        return Frame(before, tail) if is_subject and is_whole else None
    has_verb = len(told) > 1 and (any(map(_is_finite, told[1:])) or _may_be_verb(told[-1]))
    # Words after the last member may belong to it alone.
    return Frame(before) if has_verb and not tail else None


def _ends_member(tail: str) -> bool:
    return not tail or _opens_predicate(tail)


def _opens_predicate(tail: str) -> bool:
    """Whether it starts with a verb that a plural subject can take."""
    first = next((word for word in words(tail) if word != "all" and classes(word) != {"adverb"}), "")
    return first in AUXILIARIES - {"is", "was", "has", "does"} or bool(tags(first) & {"VBP", "VBD"})


def _may_be_verb(word: str) -> bool:
    return word in AUXILIARIES or bool(tags(word) & {"VBP", "VBZ", "VBD"})


def _is_finite(word: str) -> bool:
    return word in AUXILIARIES or "VBD" in tags(word) or _is_only_finite(word)


def _is_only_finite(word: str) -> bool:
    return classes(word) == {"verb"} and not tags(word) & {"VBG", "VBN"}
