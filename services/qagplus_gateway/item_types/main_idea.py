"""The main idea of a paragraph."""

from itertools import combinations
from math import exp, log
from statistics import fmean

from qagplus.sentences import Span, sentence_spans
from qagplus.v1.distractor_pb2 import TASK_MAIN_IDEA, Cue
from qagplus.v1.scorer_pb2 import ScoreRequest, VerifyRequest
from qagplus.words import content, similarity
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._wording import own_text, paragraph_around, paragraph_name
from qagplus_gateway.screening import wording_flaw

HIDES_TEXT = False
_CHARACTERS = range(260, 1_500)
_LEAST_SENTENCES = 3
_LEAST_COVERAGE = 0.5
_SUPPORTED = 0.85
_COULD_BE_RIGHT = 0.25
_KEY_PICKED = 0.8
_MOST_ALIKE = 0.5


async def write(job: Job, attempt: Attempt) -> Outcome:
    paragraph = next(iter(_paragraphs(job, attempt)), None)
    if paragraph is None:
        return Outcome()
    return Outcome(tried=[paragraph]).add([await _item(job, paragraph, attempt.seed)])


def _paragraphs(job: Job, attempt: Attempt) -> list[Span]:
    """Whole ones that the window touches, longest first."""
    found = {paragraph_around(job.passage, sentence) for sentence in attempt.window.sentences}
    used = [span for item in attempt.taken for span in (*item.hidden, *[item.evidence] * (item.type == "main_idea"))]
    return [
        span
        for span in sorted(
            [attempt.window.span] if job.exam.excerpts_only else found, key=lambda s: (s.start - s.end, s)
        )
        if span.end - span.start in _CHARACTERS
        and len(sentence_spans(span.of(job.passage))) >= _LEAST_SENTENCES
        and not any(map(span.overlaps, [*used, *attempt.tried]))
    ]


async def _item(job: Job, paragraph: Span, seed: int) -> Candidate | str:
    text = paragraph.of(job.passage)
    (part,) = await job.backends.parts(text, [Cue(task=TASK_MAIN_IDEA)], seed)
    key, whole = part.text, Span(0, len(text))
    pool = [option for option in dict.fromkeys(part.options) if option != key and not wording_flaw(option, text, whole)]
    if not key or len(pool) < 3:
        return "malformed"
    if flaw := wording_flaw(key, text, whole):
        return flaw
    sentences = [content(sentence.of(text)) for sentence in sentence_spans(text)]
    if fmean(bool(sentence & content(key)) for sentence in sentences) < _LEAST_COVERAGE:
        return "too_narrow"
    first, *verdicts = (await job.backends.verify(VerifyRequest(passage=text, statements=[key, *pool]))).verdicts
    if first.supported < _SUPPORTED:
        return "key_not_confirmed"
    pool = [option for option, verdict in zip(pool, verdicts, strict=True) if verdict.supported < _COULD_BE_RIGHT]
    sets = [
        wrong
        for wrong in combinations(pool, 3)
        if all(similarity(*pair) < _MOST_ALIKE for pair in combinations(wrong, 2))
    ]
    if not sets:
        return "too_few_options"
    wrong = min(sets, key=lambda options: fmean(abs(log(len(option) / len(key))) for option in options))
    request = ScoreRequest(passage=text, question="What is the main idea of the paragraph?", options=[*wrong, key])
    if (await job.backends.score(request)).probabilities[-1] < _KEY_PICKED:
        return "key_not_picked"
    place = paragraph_name(job, paragraph)
    return Candidate(
        f"Which choice best states the main idea of {place}?"
        if job.exam.name == "sat"
        else f"What is the main idea of {place}?",
        key,
        paragraph,
        wrong=wrong,
        context=paragraph,
        merit=exp(min(part.log_probability + 0.5, 0)),
        type="main_idea",
        excerpt=own_text(job, paragraph),
        reasons=("This sums up the paragraph as a whole.", *["The paragraph does not make this point."] * 3),
    )
