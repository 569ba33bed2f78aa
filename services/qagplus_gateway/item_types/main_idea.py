"""The main idea of a paragraph, among those of three other paragraphs of the passage."""

from dataclasses import dataclass
from itertools import combinations
from math import exp, log
from statistics import fmean

from qagplus.sentences import Span, sentence_spans
from qagplus.v1.distractor_pb2 import TASK_MAIN_IDEA, Cue
from qagplus.v1.scorer_pb2 import ScoreRequest, VerifyRequest
from qagplus.words import content, similarity
from qagplus_gateway.attempts import Attempt, Job, Outcome
from qagplus_gateway.backends import together
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.item_types._wording import paragraph_around
from qagplus_gateway.planning import Window
from qagplus_gateway.screening import wording_flaw

HIDES_TEXT = False
_CHARACTERS = range(200, 1_500)
_PARAGRAPHS = 6
_DRAFTS = 3
_LEAST_KEY, _LEAST_OPTION = -0.85, -1.15
"""The writer's log-probability for an average token."""
_LEAST_SENTENCES, _LEAST_COVERAGE = 3, 0.5
_SUPPORTED, _COULD_BE_RIGHT, _KEY_PICKED = 0.8, 0.4, 0.85
_MOST_ALIKE = 0.35
_QUESTIONS = {"sat": "Which choice best states the main idea of the text?"}
_QUESTION = "What is the main idea of this part of the passage?"


@dataclass(frozen=True)
class _Idea:
    text: str
    paragraph: Span
    log_probability: float
    coverage: float
    """The share of the paragraph's sentences that it has a word of."""

    @property
    def merit(self) -> float:
        return exp(self.log_probability) * self.coverage**0.5


async def write(job: Job, attempt: Attempt) -> Outcome:
    """The paragraphs near the window are all summed up, and those with the surest ideas are asked about."""
    paragraphs = _paragraphs(job, attempt)
    if len(paragraphs) < 4:
        return Outcome()
    ideas = list(filter(None, await together(_idea(job, paragraph, attempt.seed) for paragraph in paragraphs)))
    asked = [item.evidence for item in attempt.taken if item.type == "main_idea"]
    keys = [idea for idea in ideas if _can_be_key(job, idea) and not any(map(idea.paragraph.overlaps, asked))]
    keys = sorted(keys, key=lambda idea: -idea.merit)[: attempt.wanted + 1]
    return Outcome().add(await together(_item(job, key, ideas) for key in keys) or ["no_main_idea"])


def _paragraphs(job: Job, attempt: Attempt) -> list[Span]:
    used = [span for item in attempt.taken for span in item.hidden]
    found: list[Span] = []
    nearest = sorted(job.windows, key=lambda window: abs(window.span.start - attempt.window.span.start))
    for paragraph in (_paragraph(job.passage, window) for window in nearest[: 2 * _PARAGRAPHS]):
        if paragraph.end - paragraph.start in _CHARACTERS and not any(map(paragraph.overlaps, [*used, *found])):
            found.append(paragraph)
    return found[:_PARAGRAPHS]


def _paragraph(passage: str, window: Window) -> Span:
    """Whole, where the window is part of a long one; all of them, where it joins short ones."""
    return paragraph_around(passage, Span(window.sentences[0].start, window.span.end))


async def _idea(job: Job, paragraph: Span, seed: int) -> _Idea | None:
    text = paragraph.of(job.passage)
    sentences = [content(sentence.of(text)) for sentence in sentence_spans(text)]
    drafts = [
        _Idea(part.text, paragraph, part.log_probability, fmean(bool(each & content(part.text)) for each in sentences))
        for part in await job.backends.parts(text, [Cue(task=TASK_MAIN_IDEA, without_options=True)] * _DRAFTS, seed)
        if len(part.text.split()) >= 5
        and part.log_probability >= _LEAST_OPTION
        and not wording_flaw(part.text, text, Span(0, len(text)))
    ]
    for idea in sorted(drafts, key=lambda idea: -idea.merit)[:2]:
        if (await _support(job, text, [idea]))[0] >= _SUPPORTED:
            return idea
    return None


def _can_be_key(job: Job, idea: _Idea) -> bool:
    text, (least, most) = idea.paragraph.of(job.passage), job.exam.excerpt_words
    fits = least <= len(text.split()) <= most or not job.exam.excerpts_only
    is_sure = idea.log_probability >= _LEAST_KEY and idea.coverage >= _LEAST_COVERAGE
    return fits and is_sure and len(sentence_spans(text)) >= _LEAST_SENTENCES


async def _item(job: Job, key: _Idea, ideas: list[_Idea]) -> Candidate | str:
    text, others = (
        key.paragraph.of(job.passage),
        [idea for idea in ideas if similarity(idea.text, key.text) < _MOST_ALIKE],
    )
    if len(others) < 3:
        return "too_few_options"
    pool = [
        idea
        for idea, support in zip(others, await _support(job, text, others), strict=True)
        if support < _COULD_BE_RIGHT
    ]
    sets = [
        chosen
        for chosen in combinations(pool, 3)
        if all(similarity(first.text, second.text) < _MOST_ALIKE for first, second in combinations(chosen, 2))
    ]
    if not sets:
        return "too_few_options"
    best = max(
        sets,
        key=lambda chosen: fmean(
            each.log_probability - abs(log(len(each.text) / len(key.text))) / 2 for each in chosen
        ),
    )
    wrong = tuple(idea.text for idea in best)
    request = ScoreRequest(passage=text, question="What is the main idea of the paragraph?", options=[*wrong, key.text])
    if (await job.backends.score(request)).probabilities[-1] < _KEY_PICKED:
        return "key_not_picked"
    return Candidate(
        _QUESTIONS.get(job.exam.name, _QUESTION),
        key.text,
        key.paragraph,
        wrong=wrong,
        context=key.paragraph,
        merit=key.merit,
        type="main_idea",
        excerpt=text,
        reasons=("This sums the text up as a whole.", *["This is not what this text is about."] * 3),
    )


async def _support(job: Job, text: str, ideas: list[_Idea]) -> list[float]:
    request = VerifyRequest(passage=text, statements=[idea.text for idea in ideas])
    return [verdict.supported for verdict in (await job.backends.verify(request)).verdicts]
