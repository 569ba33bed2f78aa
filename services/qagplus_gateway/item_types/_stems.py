"""What the shape of a question and its answer says about the item that they would make."""

import re
from math import prod

from qagplus_gateway.item_types._word_classes import FUNCTION_WORDS, tags

_CONTORTED = re.compile(
    r"\b(appears?|seems?|thought|said|believed) to have\b|\b(say|said)\b.*\b(say|said)\b|\bpotential for\b"
    r"|^What (?!did|does|do|will|can|could|should|must|would|may)\w+ .* to do\?|^What .*\b(do|does|did) .*\bnot\b"
)
_MISMATCHES = (
    (r"When .*\b(date|date back to|remain|last|stay|held)\?", ""),
    (r"When ", r"(until|since|for)\b"),
    (r"How (did|do|does|is|are|was|were) ", r"(to|because|so)\b"),
)
"""The start of a question, and the start of an answer that does not suit it."""
_SHARES = (
    (r"^What .*\b(say|said|think|thought)\?|^What .*\b(say|said|think) (when|after|before)\b", 0.4),
    (r"\bhappen|\banother\b", 0.6),
    (r"^What (did|does|do|has|have) .*\b(do|done)\b", 0.65),
    (r"^How (did|do|does|is|are|was|were) ", 0.8),
    (r"\bthe (\w+ )?(man|woman|boy|girl)\b", 0.5),
    (r"\b(narrator|speaker)", 0.5),
    (r"^Who ", 0.75),
    (r". (after|before|when|while) ", 0.8),
    (r",", 0.8),
    (r"^(\S+ ){15}", 0.8),
)
"""Roughly how often an item with such a question passes an audit, beside one without."""
_SHORT_ANSWER_WORDS, _SHORT_REASON_WORDS = 5, 9
_SHARE_FOR_A_WORD = 0.93
"""The longer the answer, the more often an option is garbled or the key is guessed."""


def pair_flaw(question: str, answer: str, lead: str) -> str | None:
    """`lead` is the passage's word before the answer."""
    if _CONTORTED.search(question) or _disagrees(question):
        return "clumsy_stem"
    starts = (answer.lower(), f"{lead} {answer}".lower())
    for asks, unsuited in _MISMATCHES:
        if re.match(asks, question) and any(re.match(unsuited, start) for start in starts):
            return "answer_of_another_kind"
    return None


def promise(question: str, answer: str) -> float:
    """From 0 to 1."""
    short = _SHORT_REASON_WORDS if question.startswith("Why") else _SHORT_ANSWER_WORDS
    share = prod(share for pattern, share in _SHARES if re.search(pattern, question))
    return share * _SHARE_FOR_A_WORD ** max(len(answer.split()) - short, 0)


def _disagrees(question: str) -> bool:
    """As in "What does bees make?" and "Where does about 400 cars pass?"."""
    match = re.match(r"\w+ does (?:the |about )?([\d,]+ )?([a-z]+) (\w+)", question)
    if not match or match[2] in FUNCTION_WORDS:
        return False
    is_plural = "NNS" in tags(match[2]) and "NN" not in tags(match[2])
    return is_plural and "VB" in tags(match[3]) and not match[2].endswith("ics")
