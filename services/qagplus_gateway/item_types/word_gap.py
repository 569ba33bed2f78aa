"""Words in context: the author's word is blanked, and the text rules the others out."""

from math import exp

from qagplus.sentences import Span
from qagplus.v1.distractor_pb2 import TASK_WORD_GAP, Part
from qagplus.words import content
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.item_types._rated_gaps import Draft, are_neighbours, nearby, plain_sentences, rated_items
from qagplus_gateway.item_types._word_items import chosen_words, distinct_words

HIDES_TEXT = True
_MARGIN = 5.0
_QUESTIONS = {"toeic": "Choose the word that best completes the text."}
_QUESTION = "Which choice completes the text with the most logical and precise word?"


async def write(job: Job, attempt: Attempt) -> Outcome:
    if not plain_sentences(job.passage, attempt):
        return Outcome()
    chosen = await chosen_words(job, attempt, TASK_WORD_GAP)
    drafts = [each if isinstance(each, str) else _draft(job, attempt, *each) for each in chosen]
    sound = [draft for draft in drafts if isinstance(draft, Draft)]
    outcome = await rated_items(job, attempt, "word_gap", _QUESTIONS.get(job.exam.name, _QUESTION), sound)
    return outcome.add(draft for draft in drafts if isinstance(draft, str))


def _draft(job: Job, attempt: Attempt, part: Part, gap: Span, sentence: Span) -> Draft | str:
    passage, word = job.passage, part.text
    if sentence not in plain_sentences(passage, attempt):
        return "malformed"
    near = passage[max(gap.start - 5_000, 0) : gap.start] + " " + passage[gap.end : gap.end + 5_000]
    if content(word) <= content(near) or passage.count(word) > 1:
        return "shows_hidden_text"
    before = [each for each in attempt.window.sentences if are_neighbours(passage, each, sentence)]
    needed = Span((*before, sentence)[0].start, sentence.end)
    return Draft(
        gap,
        word,
        "This is the author's word, and the rest of the text calls for it.",
        dict.fromkeys(distinct_words(list(part.options), word), "This does not fit what the rest of the text says."),
        needed,
        Span(needed.start, nearby(passage, gap, needed, 1, 10).end),
        _MARGIN,
        exp(0.1 * part.log_probability),
    )
