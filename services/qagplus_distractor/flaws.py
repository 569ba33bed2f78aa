"""Item-writing flaws that a rule can see. Each function returns the name of the first rule broken, or None."""

import re

from sacrebleu.metrics import BLEU

from qagplus.quantities import quantity
from qagplus.words import STOP_WORDS, contains, content, similarity, stems, words
from qagplus_distractor.forms import form

BLEU_LIMIT = 70.0
"""Above this a wrong option is the key with one word of many changed, which points a guesser to the pair."""
_BLEU = BLEU(lowercase=True, effective_order=True)
_DEBRIS = re.compile(r"##|<\S*>|[\ufffd\ufffe\x00-\x1f*|]|\b(\w+) \1\b|\b(\w+ \w+) \2\b", re.IGNORECASE)
_OTHER_OPTIONS = re.compile(
    r"(?i:^(all|none|both|neither) of (the above|these))|^(Both )?([A-D]|I{1,3}) (and|or) ([A-D]|I{1,3})$"
)
_NEGATIVE_STEM = re.compile(r"\b(?i:except)\b|\bNOT\b|^(Which|What)( \w+){0,3} (is|was|are|were) (not|never|least)\b")
_BOUNDS = ("(at least|more than|over|above) ", "(at most|less than|fewer than|under|below|up to) ")
_PERSONAL = {"he", "she", "him", "they", "them", "i", "me", "my", "we", "our", "you", "your"}
_NEGATIONS = {"not", "no", "never", "t", "cannot", "without"}
_LONGEST_OPTION_WORDS = 18


def stem_flaw(question: str) -> str | None:
    if _has_debris(question):
        return "debris"
    if not question.endswith("?") or len(content(question)) < 2 or _has_loose_pronoun(question):
        return "unfocused_stem"
    return "negative_stem" if _NEGATIVE_STEM.search(question) else None


def key_flaw(question: str, key: str) -> str | None:
    if contains(question, key) or (stems(key) and stems(key) <= stems(question)):
        return "key_in_stem"
    if re.match(r"(I|My|We|Our|You)\b", key):
        return "copied_voice"
    return _option_flaw(key)


def wrong_flaw(question: str, key: str, option: str, kept: list[str]) -> str | None:
    """`kept` are the wrong options accepted so far."""
    if flaw := _option_flaw(option):
        return flaw
    if any(_same(option, other) for other in (key, *kept)):
        return "duplicate"
    if any(contains(option, other) or contains(other, option) or _nested(option, other) for other in (key, *kept)):
        return "overlap"
    if any(similarity(option, other) >= 0.75 for other in kept):
        return "duplicate"
    if _BLEU.sentence_score(option, [key]).score > BLEU_LIMIT:
        return "bleu"
    if stems(option) - _NEGATIONS == stems(key) - _NEGATIONS:
        return "negated_key"
    if stems(option) and stems(option) <= stems(question):
        return "repeats_stem"
    return "grammar_cue" if form(option) != form(key) else None


def set_flaw(paragraph: str, key: str, wrong: list[str]) -> str | None:
    """Cues that give the key away only beside these three."""
    if len(key.split()) >= 4 and max(map(len, wrong)) < 0.75 * len(key):
        return "longest_key"
    for mark in (r"\d", r"\d\S* ?(to|and|[-–]) ?\d", r"[\"“]"):
        if re.search(mark, key) and not any(re.search(mark, option) for option in wrong):
            return "type_cue"
    # One unit for all four amounts, or one for each.
    frames = [amount.frame for option in (key, *wrong) if (amount := quantity(option))]
    if len(frames) == 4 and max(map(frames.count, frames)) == 3:
        return "odd_unit"
    if contains(paragraph, key) and not any(content(option) & content(paragraph) for option in wrong):
        return "lone_match"
    closeness = [similarity(key, option) for option in wrong]
    among = [similarity(wrong[index - 1], wrong[index]) for index in range(len(wrong))]
    return "convergence" if min(closeness) >= 0.5 and min(closeness) > max(among) else None


def _option_flaw(option: str) -> str | None:
    if not words(option) or len(option.split()) > _LONGEST_OPTION_WORDS:
        return "shape"
    if _has_debris(option):
        return "debris"
    return "names_other_options" if _OTHER_OPTIONS.search(option) else None


def _has_debris(text: str) -> bool:
    unpaired = any(text.count(left) != text.count(right) for left, right in ("()", "[]", "“”")) or text.count('"') % 2
    return bool(unpaired or _DEBRIS.search(text.replace("had had", "had")))


def _has_loose_pronoun(question: str) -> bool:
    """Whether a personal pronoun comes before anything that it could stand for."""
    for word in words(question):
        if word in _PERSONAL:
            return True
        if word not in STOP_WORDS:
            return False
    return False


def _nested(first: str, second: str) -> bool:
    """Of two bounds in one direction, such as "at least five" and "at least ten", one includes the other."""
    return any(all(re.match(bound, text.lower()) and quantity(text) for text in (first, second)) for bound in _BOUNDS)


def _same(first: str, second: str) -> bool:
    if (amount := quantity(first)) is not None:
        return amount == quantity(second)
    return _telling_words(first) == _telling_words(second)


def _telling_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS] or words(text)
