"""Tells English words and texts from others."""

import re
from collections.abc import Mapping
from functools import cache
from math import log10

WORD = re.compile(r"[^\W\d_]+")

# Frequent in English and rare in its neighbours, which also have "a", "in", "is", "of", "to", "was" and "for".
_ENGLISH = re.compile(
    "the|and|that|with|this|which|from|they|their|were|been|have|has|would|you|your|she|his|it|its|not|are|by|what"
    "|when|who|there|but|our|these|than"
)
_FOREIGN = re.compile(
    "le|la|les|de|des|du|une?|est|et|sur|dans|pour|que|qui|pas|au|aux|je|nous|vous|il|elle|sont|avec"  # French
    "|der|das|dem|den|und|ist|nicht|eine?|im|mit|zu|auf|ich|sie|wir|sind|für|von"  # German
    "|el|los|las|del|en|es|una|por|para|con|se|su|muy|está"  # Spanish
    "|het|een|van|niet|zijn|op|te|dat|voor|ik|naar|wij"  # Dutch
    "|di|che|della|gli|è|uma?|não|os|em"  # Italian and Portuguese
)
_NAME_PARTICLES = re.compile(r"\b(?i:(?:de|del|la|las|los|le|du|di|el|van|von) ){1,2}(?=[A-Z])")
_FEWEST_TO_LOOK_UP = 10


@cache
def dictionary() -> Mapping[str, int]:
    """American English words in lower case, with counts. It loads on first use."""
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary


def rarity(word: str) -> float:
    """How many powers of ten rarer than "the" it is: 2.2 for "house", 4.6 for "abundant"."""
    return log10(dictionary()["the"] / dictionary().get(word, 1))


def is_english(text: str) -> bool:
    """Prose shows its language by its small words. Where those do not decide, the rest are looked up."""
    words = WORD.findall(_NAME_PARTICLES.sub("", text))
    if 2 * sum(len(word) for word in words if _is_latin(word)) < sum(map(len, words)):
        return False
    english, foreign = (sum(bool(small.fullmatch(word.lower())) for word in words) for small in (_ENGLISH, _FOREIGN))
    if foreign > max(1, english, 0.1 * len(words)):
        return False
    if english >= 0.1 * len(words):
        return True
    words = [word for word in words if len(word) > 2]
    lower_case = [word for word in words if word.islower()]
    # Names are in no dictionary, so capitalised words count only where there is little else.
    judged = lower_case if 4 * len(lower_case) >= len(words) else words
    return len(judged) < _FEWEST_TO_LOOK_UP or 2 * sum(word.lower() in dictionary() for word in judged) >= len(judged)


def _is_latin(word: str) -> bool:
    return min(word) < "\u0250"
