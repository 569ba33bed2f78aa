"""NOT / EXCEPT: three members of a list in the passage, and a likely fourth that the passage does not have."""

import random
import re
from collections.abc import Iterator

from qagplus import limits
from qagplus.passage.english import dictionary
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import DIFFICULTY_EASY
from qagplus.v1.distractor_pb2 import AnsweredQuestion, WriteOptionsRequest
from qagplus.v1.scorer_pb2 import VerifyRequest
from qagplus.words import content, words
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._lists import EXAMPLES_OF, Frame, Listing, frame, is_name, is_noun_phrase, readings
from qagplus_gateway.item_types._word_classes import FUNCTION_WORDS, classes, tags
from qagplus_gateway.item_types._wording import own_text

HIDES_TEXT = False
_MOST_LISTS = 2
_MOST_KEYS = 3
_LONGEST_SENTENCE = limits.QUESTION_CHARACTERS - 40
"""Keeps a question made from it within the writer's limit."""
_REACH_CHARACTERS = 4_000
_LEAD_WORDS, _NEXT_WORDS = 14, 3
_LEAST_MARGIN, _MOST_EXCHANGE_COST, _LEAST_FIT, _KIND_MARGIN = 1.5, 9.0, -11.0, -2.5
"""In log-probability."""
_SUPPORTED = 0.1
_FOLLOWING = "all of the following"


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
            yield from ((sentence, cuts) for cuts in readings(sentence.of(job.passage)) if any(map(frame, cuts)))


async def _item(job: Job, attempt: Attempt, sentence: Span, cuts: list[Listing]) -> Candidate | str:
    listing = await _settled(job, cuts)
    if not listing or not (framed := frame(listing)):
        return "unclear_list"
    members = random.Random(attempt.seed).sample(listing.members, 3)
    fits = await _fits(job, listing, await _siblings(job, attempt, sentence, listing, framed))
    keys = sorted((key for key in fits if fits[key] >= _LEAST_FIT), key=lambda key: -fits[key])[:_MOST_KEYS]
    if not keys:
        return "too_few_options"
    statements = [listing.before + key + listing.after for key in keys]
    request = VerifyRequest(passage=attempt.window.span.of(job.passage), statements=statements)
    verdicts = (await job.backends.verify(request)).verdicts
    for key, verdict in zip(keys, verdicts, strict=True):
        if verdict.supported < _SUPPORTED and not await _is_kind_of_member(job, key, listing):
            return _candidate(job, attempt, sentence, framed, key, members, 1 - fits[key] / _LEAST_FIT / 2)
    return "key_not_confirmed"


def _candidate(
    job: Job, attempt: Attempt, sentence: Span, framed: Frame, key: str, members: list[str], merit: float
) -> Candidate:
    source = "text" if job.exam.excerpts_only else "passage"
    return Candidate(
        type="negative",
        question=_stem(job.passage, framed, source),
        key=_capitalized(key),
        wrong=tuple(map(_capitalized, members)),
        evidence=sentence,
        context=attempt.window.span,
        excerpt=own_text(job, attempt.window.span),
        stated=(sentence,),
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

    cuts = sorted(cuts, key=lambda cut: not frame(cut))[: limits.SCORED_OPTIONS - 1]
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


async def _siblings(job: Job, attempt: Attempt, sentence: Span, listing: Listing, framed: Frame) -> list[str]:
    """Wrong answers to a question about the list. The writer sees the sentence alone, or it borrows from the rest."""
    question = f"{'' if framed.is_claim else 'The passage mentions '}{framed.around('what')}?"
    request = WriteOptionsRequest(
        paragraph=sentence.of(job.passage),
        questions=[
            AnsweredQuestion(question=_capitalized(question), answer=each)
            for each in (listing.members[1], listing.text())
        ],
        difficulty=DIFFICULTY_EASY,  # Keeps the answer in the passage's words.
        seed=attempt.seed,
    )
    pools = (await job.backends.options(request)).pools
    # The list with one member changed is too near the key for a factual item, but is just what is wanted here.
    near = [each.text for pool in pools for each in pool.rejected if each.reason == "bleu"]
    answers = [answer for pool in pools for answer in pool.wrong] + near
    pieces = [piece for answer in answers for piece in re.split(r",? (?:and|or) |, ", answer.rstrip(".")) if piece]
    nearby = content(job.passage[max(sentence.start - _REACH_CHARACTERS, 0) : sentence.end + _REACH_CHARACTERS])
    cased = (piece if is_name(listing.members[1]) else _uncapitalized(piece) for piece in pieces)
    return [each for each in dict.fromkeys(cased) if nearby.isdisjoint(content(each)) and _blends_in(each, listing)]


def _blends_in(sibling: str, listing: Listing) -> bool:
    """Whether nothing in its form sets it apart from the members."""
    if not content(sibling) or not is_noun_phrase(sibling) or is_name(sibling) != is_name(listing.members[1]):
        return False
    is_spelled = is_name(sibling) or all(word in dictionary() for word in words(sibling))
    return is_spelled and all(shape(sibling) in map(shape, listing.members) for shape in _SHAPES)


_SHAPES = (
    lambda phrase: len(phrase.split()),
    lambda phrase: words(phrase)[0] in ("a", "an", "the"),
    lambda phrase: "NNS" in tags(words(phrase)[-1]),
)


async def _fits(job: Job, listing: Listing, siblings: list[str]) -> dict[str, float]:
    """How likely each is as a further member."""
    if not (siblings := siblings[: limits.SCORED_OPTIONS]):
        return {}
    start = f"{_last_words(listing.before)} {', '.join(listing.members)},".lstrip()
    return dict(zip(siblings, await job.backends.rate(start, [f" {each}," for each in siblings]), strict=True))


async def _is_kind_of_member(job: Job, key: str, listing: Listing) -> bool:
    """People write "wheat and other grain" about as readily as "wheat and grain" only if one is a kind of the other."""
    if is_name(key):
        return False
    members = [re.sub("^(?:an?|the) ", "", each.lower()) for each in listing.members[: limits.SCORED_OPTIONS // 2]]
    endings = [f" {other}{member}" for member in members for other in ("other ", "")]
    ratings = await job.backends.rate(f"{_capitalized(key)} and", endings)
    return any(kind - plain > _KIND_MARGIN for kind, plain in zip(ratings[::2], ratings[1::2], strict=True))


def _stem(passage: str, framed: Frame, source: str) -> str:
    opening = f"According to the {source}," if framed.is_claim else f"The {source} mentions"
    *linking, kind = framed.tail.partition(EXAMPLES_OF)
    text = framed.lead + _FOLLOWING + "".join(linking) + (kind and _in_sentence(passage, kind))
    return f"{opening} {_in_sentence(passage, text)} EXCEPT"


def _in_sentence(passage: str, text: str) -> str:
    """Without the capital that only started its sentence."""
    first, second, *_ = *text.split(), ""
    word = first.lower()
    if word in FUNCTION_WORDS and first.istitle():
        return _uncapitalized(text)
    is_common = word in re.findall(r"[\w-]+", passage) or (classes(word) and not word.endswith(("an", "ish", "ese")))
    in_name = second[:1].isupper() or first[1:] != word[1:] or re.search(rf"[a-z,] {re.escape(first)}\b", passage)
    return _uncapitalized(text) if is_common and not in_name else text


def _last_words(text: str) -> str:
    return " ".join(text.split()[-_LEAD_WORDS:])


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _uncapitalized(text: str) -> str:
    return text[:1].lower() + text[1:]
