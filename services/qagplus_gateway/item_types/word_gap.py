"""Words in context: the author's word is blanked, and the text rules the others out."""

import asyncio
import re
from math import exp

from qagplus.sentences import Span
from qagplus.v1.distractor_pb2 import TASK_VOCABULARY, Part
from qagplus.v1.scorer_pb2 import ScoreRequest
from qagplus.words import content
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._gaps import is_shown
from qagplus_gateway.item_types._prose import can_open
from qagplus_gateway.item_types._rated_gaps import Draft, are_neighbours, nearby, plain_sentences, rated_items, ratings
from qagplus_gateway.item_types._word_classes import tags
from qagplus_gateway.item_types._word_items import Word, distinct_words, words_of, written_for

HIDES_TEXT = True
_AIMED_RARITY = 3.7
_WORDS_OFFERED = 14
_MOST_WRONG = 5
_LEAST_LIKING = -5.0
_LOCAL_MARGIN, _MARGIN = 9.0, 6.0
_KEY_PICKED = 0.85
_REACH_CHARACTERS = 5_000
_QUESTIONS = {"toeic": "Choose the word that best completes the text."}
_QUESTION = "Which choice completes the text with the most logical and precise word?"


async def write(job: Job, attempt: Attempt) -> Outcome:
    words = await asyncio.to_thread(_hideable, job, attempt)
    written = await written_for(job, attempt, TASK_VOCABULARY, words, _WORDS_OFFERED)
    results = await together(_draft(job, attempt, word, written[word]) for word in written)
    drafts = sorted((each for each in results if isinstance(each, Draft)), key=lambda draft: -draft.promise)
    rated = await rated_items(job, attempt, "word_gap", _QUESTIONS.get(job.exam.name, _QUESTION), drafts)
    outcome = Outcome(rejections=rated.rejections, tried=[word.place for word in written])
    outcome.add(each for each in results if isinstance(each, str))
    return outcome.add(await together(_picked(job, candidate) for candidate in rated.passed))


async def _picked(job: Job, candidate: Candidate) -> Candidate | str:
    """Being unlikely is not being wrong, so a second model must choose the word too."""
    options = [*candidate.wrong, candidate.key]
    request = ScoreRequest(passage=candidate.excerpt, question="Which word best fills the blank?", options=options)
    return candidate if (await job.backends.score(request)).probabilities[-1] >= _KEY_PICKED else "key_not_picked"


def _hideable(job: Job, attempt: Attempt) -> list[Word]:
    """Words that the passage does not show again, nor in another form nearby."""
    passage, window, plain = job.passage, attempt.window.span, plain_sentences(job.passage, attempt)
    near = content(
        f"{passage[max(window.start - _REACH_CHARACTERS, 0) : window.start]} "
        f"{passage[window.end : window.end + _REACH_CHARACTERS]}"
    )
    return [
        word
        for word in words_of(job, attempt, _AIMED_RARITY)
        if word.sentence in plain
        and not is_shown(attempt, word.place)
        and not content(word.text) <= near | content(window.of(passage).replace(word.text, ""))
        and passage.count(word.text) == 1
    ]


async def _draft(job: Job, attempt: Attempt, word: Word, part: Part) -> Draft | str:
    """A wrong word must read well among its nearest neighbours, so that only the wider text rules it out."""
    # Which of its classes the word has here is not known, so an option must be able to have each.
    forms = tags(word.text) - {"JJ"} if "VBN" in tags(word.text) else tags(word.text)
    options = [option for option in distinct_words(part.options[1:], word.text) if forms <= tags(option)][:_MOST_WRONG]
    if re.search(r"\b[Aa]n? $", job.passage[max(word.place.start - 4, 0) : word.place.start]):
        options = [option for option in options if (option[0] in "aeiou") == (word.text[0] in "aeiou")]
    if len(options) < 3 or part.log_probability < _LEAST_LIKING:
        return "too_few_options"
    own, *others = await ratings(
        job, nearby(job.passage, word.place, word.sentence, 2, 2), word.place, [word.text, *options]
    )
    wrong = [option for option, rating in zip(options, others, strict=True) if own - rating <= _LOCAL_MARGIN]
    if len(wrong) < 3:
        return "too_few_options"
    before = [each for each in attempt.window.sentences if are_neighbours(job.passage, each, word.sentence)]
    needed = Span((*before, word.sentence)[0].start, word.sentence.end)
    if not can_open(needed.of(job.passage)):
        return "unfocused_stem"
    return Draft(
        word.place,
        word.text,
        "This is the author's word, and the rest of the text calls for it.",
        dict.fromkeys(wrong, "This does not fit what the rest of the text says."),
        needed,
        Span(needed.start, nearby(job.passage, word.place, needed, 1, 14).end),
        _MARGIN,
        exp(0.1 * part.log_probability),
        word.text,
        has_spares=True,
    )
