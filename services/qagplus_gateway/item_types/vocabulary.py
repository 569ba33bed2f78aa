"""Vocabulary in context: "closest in meaning"."""

import asyncio
from math import exp

from qagplus import limits
from qagplus.passage.english import rarity
from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD
from qagplus.v1.distractor_pb2 import Meaning, WriteMeaningsRequest
from qagplus.v1.scorer_pb2 import JudgeRequest
from qagplus.words import content
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._gaps import excerpt_around
from qagplus_gateway.item_types._rated_gaps import nearby, ratings
from qagplus_gateway.item_types._synonyms import SYNONYMOUS, as_synonyms, three_unlike
from qagplus_gateway.item_types._word_classes import classes, tags
from qagplus_gateway.item_types._wording import opening, own_text, paragraph_around, paragraph_name, quoted_content
from qagplus_gateway.item_types._words import Word, distinct_words, words_of

HIDES_TEXT = False
_AIMED_RARITY = {DIFFICULTY_EASY: 3.9, DIFFICULTY_HARD: 4.9}
_USUAL_RARITY, _LEAST_RARITY = 4.4, 3.2
_WORDS_OFFERED = 14
_SPARE_WORDS = 2
_WELL_LIKED, _MEANS_IT = -3.3, 0.5
"""Verbs, and words that the writer likes less, often lack a true synonym, so the scorer must confirm their keys."""
_OPTIONS_FITTED = 5
_KEY_LISTED = -4.3
_LEAST_MARGIN = 4.5
"""How much likelier, in log-probability, the language model must find the key as a definition."""
_KEY_FITS, _WRONG_FITS = -7.0, -15.0
"""The log-probability of the sentence with that option in it, less that of the author's."""


async def write(job: Job, attempt: Attempt) -> Outcome:
    words = await asyncio.to_thread(words_of, job, attempt, _AIMED_RARITY.get(job.difficulty, _USUAL_RARITY))
    used = [item.evidence for item in attempt.taken if item.type == "vocabulary"]
    words = [
        word
        for word in words
        if not any(map(word.sentence.overlaps, used))
        and rarity(word.text) >= _LEAST_RARITY
        and tags(word.text).isdisjoint(("JJR", "JJS"))
        and paragraph_around(job.passage, word.place).of(job.passage).count(word.text) == 1
    ]
    if not (offered := {word.text: word for word in words[:_WORDS_OFFERED]}):
        return Outcome()
    count = min(attempt.wanted + _SPARE_WORDS, limits.QUESTIONS)
    paragraph = attempt.window.span.of(job.passage)
    request = WriteMeaningsRequest(paragraph=paragraph, words=list(offered), count=count, seed=attempt.seed)
    meanings, outcome = list(await job.backends.meanings(request)), Outcome()
    if len(meanings) < count:
        # The writer has chosen all that it likes, so the rest need not be offered again.
        outcome.tried += [offered[text].place for text in offered if all(each.word != text for each in meanings)]
    if not meanings:
        return outcome.add(["poor_word"])
    while meanings and (missing := attempt.wanted - len(outcome.passed)):
        turn, meanings = meanings[:missing], meanings[missing:]
        outcome.tried += [offered[each.word].place for each in turn]
        outcome.add(await together(_item(job, attempt, offered[each.word], each) for each in turn))
    return outcome


async def _item(job: Job, attempt: Attempt, word: Word, meaning: Meaning) -> Candidate | str:
    """The checks go from cheap to dear, and each reads only the options that are left."""
    paragraph = paragraph_around(job.passage, word.place)
    named = quoted_content(job, paragraph)
    keys = [key for key in distinct_words(meaning.synonyms, word.text) if rarity(key) < rarity(word.text) + 0.3][:2]
    if not keys:
        return "no_synonym"
    if any(named & content(key) for key in keys):
        return "stem_names_option"
    pool = distinct_words(meaning.others, word.text, *keys)[: limits.SCORED_OPTIONS - len(keys)]
    shown = excerpt_around(job, attempt, word.sentence) if job.exam.excerpts_only else word.sentence
    if len(pool) < 3 or shown is None:
        return "too_few_options"
    usual = await as_synonyms(job, word.text, [*keys, *pool])
    if not (key := next((key for key in keys if usual[key] >= _KEY_LISTED), "")):
        return "no_synonym"
    if len(pool := [option for option in pool if usual[option] < SYNONYMOUS]) < 3:
        return "too_few_options"
    sentence = word.sentence.of(job.passage)
    if meaning.log_probability < _WELL_LIKED or "verb" in classes(word.text):
        request = JudgeRequest(passage=sentence, question=f'What does "{word.text}" mean here?', options=[key])
        if (await job.backends.judge(request)).probabilities[0] < _MEANS_IT:
            return "key_not_confirmed"
    defined = await job.backends.rate(f"{sentence}\nHere, “{word.text}” means", [f" “{each}”" for each in (key, *pool)])
    pool = [option for option, rating in zip(pool, defined[1:], strict=True) if defined[0] - rating >= _LEAST_MARGIN]
    if len(pool := pool[:_OPTIONS_FITTED]) < 3:
        return "too_few_options"
    rated = nearby(job.passage, word.place, word.sentence, 15, 3)
    own, *others = await ratings(job, rated, word.place, [word.text, key, *pool])
    fit = {option: rating - own for option, rating in zip((key, *pool), others, strict=True)}
    if fit[key] < _KEY_FITS:
        return "key_does_not_fit"
    # Those that read best in the sentence, so that the context alone does not give the answer.
    sound = [option for option in pool if fit[option] > _WRONG_FITS]
    wrong = await three_unlike(job, sorted(sound, key=lambda option: -fit[option]))
    if len(wrong) < 3:
        return "too_few_options"
    return Candidate(
        f"As used in the text, what does the word “{word.text}” most nearly mean?"
        if job.exam.excerpts_only
        else f"The word “{word.text}” in {paragraph_name(job, paragraph)} is closest in meaning to",
        key,
        word.sentence,
        word.text,
        tuple(wrong),
        shown,
        merit=exp(0.1 * (meaning.log_probability + usual[key])),
        type="vocabulary",
        excerpt=own_text(job, shown),
        reasons=(
            f"Here “{word.text}” means “{key}”: {sentence}",
            *(f"“{word.text.capitalize()}” does not mean “{option}” here." for option in wrong),
        ),
        quoted=(opening(job.passage, paragraph),),
    )
