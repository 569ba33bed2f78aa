"""Vocabulary in context: "closest in meaning"."""

import asyncio
from math import exp

from qagplus.passage.english import rarity
from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD
from qagplus.v1.distractor_pb2 import TASK_VOCABULARY, Part
from qagplus.v1.scorer_pb2 import JudgeRequest
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._gaps import excerpt_around
from qagplus_gateway.item_types._rated_gaps import nearby, ratings
from qagplus_gateway.item_types._synonyms import SYNONYMOUS, as_synonyms, three_unlike
from qagplus_gateway.item_types._word_classes import tags
from qagplus_gateway.item_types._word_items import Word, distinct_words, words_of, written_for
from qagplus_gateway.item_types._wording import opening, own_text, paragraph_around, paragraph_name

HIDES_TEXT = False
_AIMED_RARITY = {DIFFICULTY_EASY: 3.9, DIFFICULTY_HARD: 4.9}
_USUAL_RARITY, _LEAST_RARITY = 4.4, 3.2
_WORDS_OFFERED = 14
_MEANS_IT, _COULD_MEAN_IT = 0.3, 0.12
_KEY_LISTED = -4.3
_LEAST_MARGIN = 4.5
"""How much likelier, in log-probability, the language model must find the key as a definition."""
_KEY_FITS, _WRONG_FITS = -7.0, -15.0
"""The log-probability of the sentence with that option in it, less that of the author's."""


async def write(job: Job, attempt: Attempt) -> Outcome:
    words = await asyncio.to_thread(words_of, job, attempt, _AIMED_RARITY.get(job.difficulty, _USUAL_RARITY))
    words = [
        word
        for word in words
        if rarity(word.text) >= _LEAST_RARITY
        and tags(word.text).isdisjoint(("JJR", "JJS"))
        and paragraph_around(job.passage, word.place).of(job.passage).count(word.text) == 1
    ]
    written = await written_for(job, attempt, TASK_VOCABULARY, words, _WORDS_OFFERED)
    items = await together(_item(job, attempt, word, written[word]) for word in written)
    return Outcome(tried=[word.place for word in written]).add(items)


async def _item(job: Job, attempt: Attempt, word: Word, part: Part) -> Candidate | str:
    if not part.options:
        return "poor_word"
    keys = [key for key in distinct_words(part.options[:1], word.text) if rarity(key) < rarity(word.text) + 0.3]
    if not keys:
        return "no_synonym"
    key, sentence = keys[0], word.sentence.of(job.passage)
    pool = distinct_words(part.options[1:], word.text, key)
    shown = excerpt_around(job, attempt, word.sentence) if job.exam.excerpts_only else word.sentence
    if len(pool) < 3 or shown is None:
        return "too_few_options"
    usual = await as_synonyms(job, word.text, [key, *pool])
    if usual[key] < _KEY_LISTED:
        return "no_synonym"
    if len(pool := [option for option in pool if usual[option] < SYNONYMOUS]) < 3:
        return "too_few_options"
    rated = nearby(job.passage, word.place, word.sentence, 15, 3)
    own, *others = await ratings(job, rated, word.place, [word.text, key, *pool])
    fit = {option: rating - own for option, rating in zip((key, *pool), others, strict=True)}
    if fit[key] < _KEY_FITS:
        return "key_does_not_fit"
    question = f'What does "{word.text}" mean here?'
    request = JudgeRequest(passage=sentence, question=question, options=[key, *pool])
    means = dict(zip((key, *pool), (await job.backends.judge(request)).probabilities, strict=True))
    if means[key] < _MEANS_IT:
        return "key_not_confirmed"
    defined = await job.backends.rate(f"{sentence}\nHere, “{word.text}” means", [f" “{each}”" for each in (key, *pool)])
    margins = {option: defined[0] - rating for option, rating in zip(pool, defined[1:], strict=True)}
    pool = [option for option in pool if margins[option] >= _LEAST_MARGIN]
    # Those that read best in the sentence, so that the context alone does not give the answer.
    sound = [option for option in pool if means[option] < _COULD_MEAN_IT and fit[option] > _WRONG_FITS]
    wrong = await three_unlike(job, sorted(sound, key=lambda option: -fit[option]))
    if len(wrong) < 3:
        return "too_few_options"
    paragraph = paragraph_around(job.passage, word.place)
    return Candidate(
        f"As used in the text, what does the word “{word.text}” most nearly mean?"
        if job.exam.excerpts_only
        else f"The word “{word.text}” in {paragraph_name(job, paragraph)} is closest in meaning to",
        key,
        word.sentence,
        word.text,
        tuple(wrong),
        shown,
        merit=means[key] ** 0.5 * exp(0.1 * (part.log_probability + usual[key])),
        type="vocabulary",
        excerpt=own_text(job, shown),
        reasons=(
            f"Here “{word.text}” means “{key}”: {sentence}",
            *(f"“{word.text.capitalize()}” does not mean “{option}” here." for option in wrong),
        ),
        quoted=(opening(job.passage, paragraph),),
    )
