"""Grammar in a gap: agreement, word form or a sentence boundary. Each wrong option breaks a rule that it names."""

import asyncio
from itertools import chain, zip_longest

from qagplus.v1.common_pb2 import DIFFICULTY_EASY
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.item_types._agreement import agreement_drafts
from qagplus_gateway.item_types._boundaries import boundary_drafts
from qagplus_gateway.item_types._rated_gaps import Draft, chooser_for, plain_sentences, rated_items
from qagplus_gateway.item_types._word_form import word_form_drafts

HIDES_TEXT = True
_QUESTION = "Which choice completes the text so that it conforms to the conventions of Standard English?"
_QUESTIONS = {
    "act": "Which choice makes the text most grammatically acceptable?",
    "toeic": "Select the best answer to complete the sentence.",
}
_ALL_KINDS = (agreement_drafts, boundary_drafts, word_form_drafts)
_KINDS = {"sat": (agreement_drafts, boundary_drafts), "toeic": (agreement_drafts, word_form_drafts)}


async def write(job: Job, attempt: Attempt) -> Outcome:
    drafts = await asyncio.to_thread(_drafts, job, attempt)
    return await rated_items(job, attempt, "grammar", _QUESTIONS.get(job.exam.name, _QUESTION), drafts)


def _drafts(job: Job, attempt: Attempt) -> list[Draft]:
    """The kinds take turns. The most promising drafts are also the hardest, so an easy quiz does not favour them."""
    chooser, sentences = chooser_for(attempt), plain_sentences(job.passage, attempt)
    kinds = [list(kind(job.passage, sentences, chooser)) for kind in _KINDS.get(job.exam.name, _ALL_KINDS)]
    chooser.shuffle(kinds)
    for drafts in kinds:
        chooser.shuffle(drafts)
        if job.difficulty != DIFFICULTY_EASY:
            drafts.sort(key=lambda draft: -draft.promise)
    return [draft for draft in chain.from_iterable(zip_longest(*kinds)) if draft]
