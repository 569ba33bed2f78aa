"""One try at a window by the paper's recipes: the generator's pairs as they are, and no answer model."""

from qagplus import limits
from qagplus.sentences import Span
from qagplus.v1.common_pb2 import RECIPE_BASELINE, RECIPE_PAPER
from qagplus.v1.distractor_pb2 import AnsweredQuestion, OptionPool, WriteOptionsRequest
from qagplus.v1.generator_pb2 import Pair
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate, clash
from qagplus_gateway.item_types.factual import pairs_request

HIDES_TEXT = False
_SPARE_PAIRS = 4
"""The baseline needs three other answers, and the paper recipe finds no options for many."""
_WRONG_REASONS = {
    RECIPE_BASELINE: "This is the answer to another question. It was not checked, and may be right here too.",
    RECIPE_PAPER: "A language model wrote this to resemble the key. It was not checked, and may be right too.",
}


async def write(job: Job, attempt: Attempt) -> Outcome:
    paragraph = attempt.window.span.of(job.passage)
    count = min(2 * attempt.wanted + _SPARE_PAIRS, limits.QUESTIONS)
    sampled = (await job.backends.pairs(pairs_request(paragraph, attempt, count))).pairs
    pairs = [pair for pair in sampled if _fits(pair.question) and _fits(pair.answer)]
    outcome = Outcome(tried=[_answer_span(pair, attempt) for pair in sampled])
    outcome.add(["malformed"] * (len(sampled) - len(pairs)))
    if not pairs:
        return outcome
    questions = [AnsweredQuestion(question=pair.question, answer=pair.answer) for pair in pairs]
    request = WriteOptionsRequest(
        paragraph=paragraph, questions=questions, difficulty=job.difficulty, seed=attempt.seed, recipe=job.recipe
    )
    pools = (await job.backends.options(request)).pools
    return outcome.add(_candidate(job, attempt, pair, pool) for pair, pool in zip(pairs, pools, strict=True))


def _fits(text: str) -> bool:
    return bool(text.strip()) and len(text) <= limits.QUESTION_CHARACTERS


def _answer_span(pair: Pair, attempt: Attempt) -> Span:
    return Span(pair.span.start, pair.span.end).shifted(attempt.window.span.start)


def _candidate(job: Job, attempt: Attempt, pair: Pair, pool: OptionPool) -> Candidate | str:
    evidence = next(filter(_answer_span(pair, attempt).overlaps, attempt.window.sentences), None)
    if evidence is None:
        return "answer_out_of_range"
    if not pool.sets:
        return "too_few_options"
    wrong = tuple(pool.wrong[index] for index in pool.sets[0].members)
    key_reason = f"The key was taken, unchecked, from this sentence: {evidence.of(job.passage)}"
    candidate = Candidate(
        pair.question,
        pool.key,
        evidence,
        pair.answer,
        wrong,
        attempt.window.span,
        # All alike, so that the search neither ranks them nor tries again for better ones.
        merit=1.0,
        reasons=(key_reason, *[_WRONG_REASONS[job.recipe]] * len(wrong)),
        unchecked=True,
        stated=(evidence,),
        bleu=pool.bleu if pool.HasField("bleu") else None,
    )
    return next(filter(None, (clash(candidate, other) for other in attempt.taken)), candidate)
