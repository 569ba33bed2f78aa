"""Vocabulary in context: "closest in meaning"."""

from math import exp

from qagplus.passage.english import rarity
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD
from qagplus.v1.distractor_pb2 import TASK_VOCABULARY, Part
from qagplus.v1.scorer_pb2 import ScoreRequest
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._gaps import excerpt_around
from qagplus_gateway.item_types._rated_gaps import nearby
from qagplus_gateway.item_types._word_items import chosen_words, distinct_words
from qagplus_gateway.item_types._wording import own_text, quotable

HIDES_TEXT = False
_LEAST_RARITY = 3.0
_KEY_PICKED = 0.85
_LEAN = {DIFFICULTY_EASY: -0.2, DIFFICULTY_HARD: 0.2}
"""How much a difficulty favours rarer words."""


async def write(job: Job, attempt: Attempt) -> Outcome:
    chosen = await chosen_words(job, attempt, TASK_VOCABULARY)
    found = [each for each in chosen if not isinstance(each, str)]
    outcome = Outcome(tried=[place for _, place, _ in found]).add(each for each in chosen if isinstance(each, str))
    return outcome.add(await together(_item(job, attempt, *each) for each in found))


async def _item(job: Job, attempt: Attempt, part: Part, place: Span, sentence: Span) -> Candidate | str:
    word, options = part.text, distinct_words(list(part.options), part.text)
    if len(options) < 4 or options[0] != part.options[0]:
        return "too_few_options"
    if rarity(word) < _LEAST_RARITY:
        return "too_easy"
    shown = excerpt_around(job, attempt, sentence) if job.exam.excerpts_only else sentence
    if shown is None:
        return "too_long"
    key, *pool = options
    question = f'What does "{word}" mean here?'
    request = ScoreRequest(passage=sentence.of(job.passage), question=question, options=[*pool, key])
    picked = (await job.backends.score(request)).probabilities[-1]
    if picked < _KEY_PICKED:
        return "key_not_picked"
    phrase = quotable(nearby(job.passage, place, sentence, 3, 3).of(job.passage))
    return Candidate(
        f"As used in the text, what does the word “{word}” most nearly mean?"
        if job.exam.excerpts_only
        else f"In “{phrase}”, the word “{word}” is closest in meaning to",
        key,
        sentence,
        word,
        tuple(pool[:3]),
        shown,
        merit=picked * exp(_LEAN.get(job.difficulty, 0) * (rarity(word) - 4) - 0.3),
        type="vocabulary",
        excerpt=own_text(job, shown),
        reasons=(
            f"Here “{word}” means “{key}”: {sentence.of(job.passage)}",
            *(f"“{word.capitalize()}” does not mean “{option}” here." for option in pool[:3]),
        ),
    )
