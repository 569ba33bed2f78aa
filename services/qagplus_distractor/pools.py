"""Filters a draft into a pool, and ranks the sets of three that can be drawn from it."""

from itertools import combinations
from math import exp, log, prod
from statistics import fmean

from qagplus.quantities import quantity
from qagplus.v1.distractor_pb2 import OptionPool
from qagplus.words import content, presence, similarity, words
from qagplus_distractor import flaws
from qagplus_distractor.drafting import ReviewedDraft
from qagplus_distractor.forms import opening

SOUND_OPTION = 0.35
_MISMATCH_WEIGHT = 0.3
_SHORT_OPTION_WORDS = 6
_USUAL_LIKENESS = 0.15
_USUAL_LEAD = 0.1


def filtered_pool(paragraph: str, question: str, draft: ReviewedDraft) -> OptionPool:
    pool, key = OptionPool(question_soundness=draft.question_soundness, key_soundness=draft.key_soundness), draft.key
    if draft.skipped or not key:
        pool.rejected.add(text=key or (question if draft.skipped else ""), reason=draft.skipped or "malformed")
        return pool
    pool.key = key
    # Soundest first, so that of two alike the better one stays.
    for option, soundness in sorted(draft.wrong.items(), key=lambda entry: -entry[1]):
        flaw = flaws.wrong_flaw(question, key, option, list(pool.wrong))
        if flaw or soundness < SOUND_OPTION:
            pool.rejected.add(text=option, reason=flaw or "unsound_option")
        else:
            pool.wrong.append(option)
    for members in combinations(range(len(pool.wrong)), 3):
        wrong = [pool.wrong[index] for index in members]
        if flaw := flaws.set_flaw(paragraph, key, wrong):
            if flaw not in (each.reason for each in pool.rejected):
                pool.rejected.add(text=" / ".join(wrong), reason=flaw)
        else:
            cues = _mismatch(paragraph, question, key, wrong) + _pointers(question, key, wrong)
            matched = exp(-_MISMATCH_WEIGHT * (cues + _sameness(draft, wrong)))
            tempting = fmean(draft.tempting.get(option, 1) for option in wrong)
            unguessable = (0.3 + 0.7 * tempting) * (0.3 + 0.7 * draft.needs_reading)
            pool.sets.add(members=members, soundness=matched * unguessable * prod(draft.wrong[each] for each in wrong))
    pool.sets.sort(key=lambda options: -options.soundness)
    return pool


def _mismatch(paragraph: str, question: str, key: str, wrong: list[str]) -> float:
    """Low when the three differ from one another, and the key stands out neither in length nor by the text's words."""
    alike = max(similarity(first, second) for first, second in combinations(wrong, 2))
    length = fmean(abs(log(len(option) / len(key))) for option in wrong)
    longest = len(key) > max(map(len, wrong))
    echoes_most = presence(key, paragraph) > max(presence(option, paragraph) for option in wrong)
    given = content(f"{question} {key}")
    twins = any(content(first) & content(second) - given for first, second in combinations(wrong, 2))
    unlike = sum(opening(option) != opening(key) for option in wrong)
    wordy = max(max(len(option.split()) for option in (key, *wrong)) - _SHORT_OPTION_WORDS, 0)
    return 2 * alike**2 + length + 0.8 * longest + 1.6 * echoes_most + 2 * twins + 0.7 * unlike + 0.35 * wordy


def _pointers(question: str, key: str, wrong: list[str]) -> float:
    """A guesser is led to the key by one wrong option far more like it than the others, or by words of the stem."""
    own = set(words(key))
    *_, second, nearest = sorted(len(own & set(each)) / len(own | set(each)) for each in map(words, wrong))
    echoes = [len(content(question) & content(option)) for option in (key, *wrong)]
    return 4 * max(nearest - second - _USUAL_LEAD, 0) + 1.5 * (echoes[0] > fmean(echoes[1:]))


def _sameness(draft: ReviewedDraft, wrong: list[str]) -> float:
    """Two options may mean one thing and share no word. Two amounts are always near, and never the same."""
    pairs = [frozenset(pair) for pair in combinations(wrong, 2) if not all(map(quantity, pair))]
    return 6 * max([0, *(draft.alike.get(pair, 0) - _USUAL_LIKENESS for pair in pairs)])
