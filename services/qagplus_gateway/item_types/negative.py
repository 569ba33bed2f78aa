"""NOT / EXCEPT: three members of a list in the passage, and a likely fourth that the passage does not have."""

import random
import re
from collections.abc import Iterator

from qagplus import limits
from qagplus.passage.english import dictionary
from qagplus.sentences import Span
from qagplus.v1.scorer_pb2 import VerifyRequest
from qagplus.words import content, words
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._lists import Listing, is_name, is_noun_phrase, is_plain, readings
from qagplus_gateway.item_types._word_classes import tags
from qagplus_gateway.item_types._wording import opening, own_text, paragraph_around, paragraph_name, quoted_content

HIDES_TEXT = False
_MOST_LISTS = 2
_MOST_KEYS = 3
_LONGEST_SENTENCE = 500
_REACH_CHARACTERS = 4_000
_LEAD_WORDS, _NEXT_WORDS = 14, 3
_LEAST_MARGIN, _MOST_EXCHANGE_COST, _LEAST_FIT, _KIND_MARGIN = 1.5, 9.0, -5.8, -2.5
"""In log-probability."""
_COST_OF_A_WORD = 1.5
_SUPPORTED = 0.1


async def write(job: Job, attempt: Attempt) -> Outcome:
    outcome, lists = Outcome(), list(_free_lists(job, attempt))
    random.Random(attempt.seed).shuffle(lists)
    for sentence, cuts in lists[:_MOST_LISTS]:
        if len(outcome.passed) < attempt.wanted and sentence not in outcome.tried:
            outcome.tried.append(sentence)
            outcome.add([await _item(job, attempt, sentence, cuts)])
    return outcome


def _free_lists(job: Job, attempt: Attempt) -> Iterator[tuple[Span, list[Listing]]]:
    used = [*attempt.tried, *(span for item in attempt.taken for span in (*item.stated, *item.hidden))]
    for sentence in attempt.window.sentences:
        if len(sentence.of(job.passage)) <= _LONGEST_SENTENCE and not any(map(sentence.overlaps, used)):
            yield from ((sentence, cuts) for cuts in readings(sentence.of(job.passage)) if any(map(is_plain, cuts)))


async def _item(job: Job, attempt: Attempt, sentence: Span, cuts: list[Listing]) -> Candidate | str:
    listing = await _settled(job, cuts)
    if not listing or not is_plain(listing):
        return "unclear_list"
    named = quoted_content(job, paragraph_around(job.passage, sentence))
    unquoted = [member for member in listing.members if named.isdisjoint(content(member))]
    if len(unquoted) < 3:
        return "stem_names_option"
    members = random.Random(attempt.seed).sample(unquoted, 3)
    fits = await _siblings(job, sentence, listing)
    if not (keys := [key for key in fits if _blends_in(key, members)][:_MOST_KEYS]):
        return "too_few_options"
    statements = [listing.before + key + listing.after for key in keys]
    request = VerifyRequest(passage=attempt.window.span.of(job.passage), statements=statements)
    verdicts = (await job.backends.verify(request)).verdicts
    for key, verdict in zip(keys, verdicts, strict=True):
        if verdict.supported < _SUPPORTED and not await _is_kind_of_member(job, key, listing):
            return _candidate(job, attempt, sentence, key, members, 1 - min(fits[key], 0) / _LEAST_FIT / 2)
    return "key_not_confirmed"


def _candidate(job: Job, attempt: Attempt, sentence: Span, key: str, members: list[str], merit: float) -> Candidate:
    source, paragraph = "text" if job.exam.excerpts_only else "passage", paragraph_around(job.passage, sentence)
    return Candidate(
        type="negative",
        # A stem that says what the list is of lets general knowledge pick the key.
        question=f"All of the following are mentioned in {paragraph_name(job, paragraph)} EXCEPT",
        key=_capitalized(key),
        wrong=tuple(map(_capitalized, members)),
        evidence=sentence,
        context=attempt.window.span,
        excerpt=own_text(job, attempt.window.span),
        stated=(sentence,),
        quoted=(opening(job.passage, paragraph),),
        reasons=(
            f"The {source} does not list this: {sentence.of(job.passage)}",
            *(f"The {source} lists “{member}”, so it is not the exception." for member in members),
        ),
        merit=merit,
    )


async def _settled(job: Job, cuts: list[Listing]) -> Listing | None:
    """The reading whose members change places best. Each has the same words, so their ratings compare."""
    first = max(cuts, key=lambda cut: len(cut.text()))
    start = _last_words(first.before)
    kept = len(first.after) - len(re.sub(rf"^(?:\s*\S+){{0,{_NEXT_WORDS}}}", "", first.after))

    def ending(cut: Listing, *members: str) -> str:
        text = cut.before + cut.text(*members) + cut.after
        return " " * bool(start) + text[len(first.before) : len(text) - len(first.after) + kept]

    cuts = sorted(cuts, key=lambda cut: not is_plain(cut))[: limits.SCORED_OPTIONS - 1]
    # The first and the last both move inside, where a wrong edge reads badly.
    endings = [ending(first), *(ending(cut, *_exchanged(cut)) for cut in cuts)]
    written, *ratings = await job.backends.rate(start, endings)
    (best, listing), *others = sorted(zip(ratings, cuts, strict=True), key=lambda pair: -pair[0])
    is_clear = all(best - rating >= _LEAST_MARGIN for rating, _ in others)
    return listing if is_clear and written - best <= _MOST_EXCHANGE_COST else None


def _exchanged(listing: Listing) -> list[str]:
    first, *middle, last = listing.members
    if listing.before:
        return [last, first, *middle]
    return [_capitalized(last), first if is_name(last) else _uncapitalized(first), *middle]


async def _siblings(job: Job, sentence: Span, listing: Listing) -> dict[str, float]:
    """Likely further members that the passage lacks, best first, with how well each fits."""
    nearby = content(job.passage[max(sentence.start - _REACH_CHARACTERS, 0) : sentence.end + _REACH_CHARACTERS])
    found = await job.backends.members(f"{_last_words(listing.before)} {', '.join(listing.members)},".lstrip())
    return {
        each.text: fit
        for each in found
        if (fit := each.log_probability + _COST_OF_A_WORD * each.text.count(" ")) >= _LEAST_FIT
        and nearby.isdisjoint(content(each.text))
    }


def _blends_in(sibling: str, members: list[str]) -> bool:
    """Whether nothing in its form sets it apart from the members."""
    if not content(sibling) or not is_noun_phrase(sibling) or is_name(sibling) != is_name(members[1]):
        return False
    if len({member[0].lower() for member in members}) == 1 or set.intersection(*map(content, members)):
        return False
    is_spelled = is_name(sibling) or all(word in dictionary() for word in words(sibling))
    return is_spelled and all(shape(sibling) in map(shape, members) for shape in _SHAPES)


_SHAPES = (
    lambda phrase: len(phrase.split()),
    lambda phrase: words(phrase)[0] in ("a", "an", "the"),
    lambda phrase: "NNS" in tags(words(phrase)[-1]),
)


async def _is_kind_of_member(job: Job, key: str, listing: Listing) -> bool:
    """People write "wheat and other grain" about as readily as "wheat and grain" only if one is a kind of the other."""
    if is_name(key):
        return False
    members = [re.sub("^(?:an?|the) ", "", each.lower()) for each in listing.members[: limits.SCORED_OPTIONS // 2]]
    endings = [f" {other}{member}" for member in members for other in ("other ", "")]
    ratings = await job.backends.rate(f"{_capitalized(key)} and", endings)
    return any(kind - plain > _KIND_MARGIN for kind, plain in zip(ratings[::2], ratings[1::2], strict=True))


def _last_words(text: str) -> str:
    return " ".join(text.split()[-_LEAD_WORDS:])


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _uncapitalized(text: str) -> str:
    return text[:1].lower() + text[1:]
