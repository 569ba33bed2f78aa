"""What the two types that ask about a single word have in common."""

import re

from qagplus import limits
from qagplus.passage.english import dictionary
from qagplus.sentences import Span
from qagplus.v1.distractor_pb2 import Cue, Part, Task
from qagplus.words import STOP_WORDS, content
from qagplus_gateway.attempts import Attempt, Job

_ROOT_LETTERS = 5


async def chosen_words(job: Job, attempt: Attempt, task: Task.ValueType) -> list[tuple[Part, Span, Span] | str]:
    """The writer's choices, each with its place and its sentence, or the reason why it will not do."""
    count = min(attempt.wanted + 2, limits.QUESTIONS)
    parts = await job.backends.parts(attempt.window.span.of(job.passage), [Cue(task=task)] * count, attempt.seed)
    return [_located(job, attempt, part) for part in parts]


def distinct_words(options: list[str], word: str) -> list[str]:
    """Options that are plain English words or short phrases, with no root that `word` or an earlier one has."""
    kept: list[str] = []
    for option in options:
        is_english = 1 <= len(option.split()) <= 2 and all(each in dictionary() for each in option.split())
        if is_english and not any(share_root(option, other) for other in (word, *kept)):
            kept.append(option)
    return kept


def share_root(first: str, second: str) -> bool:
    left, right = ({stem[:_ROOT_LETTERS] for stem in content(text)} or {text} for text in (first, second))
    return bool(left & right) or first.endswith(second) or second.endswith(first)


def _located(job: Job, attempt: Attempt, part: Part) -> tuple[Part, Span, Span] | str:
    if not re.fullmatch("[a-z]{4,}", part.text) or part.text in STOP_WORDS:
        return "malformed"
    pattern = re.compile(rf"(?<![\w'’-]){part.text}(?![\w'’-])")
    for sentence in attempt.window.sentences:
        if match := pattern.search(job.passage, *sentence):
            place = Span(*match.span())
            return "repeat" if place in attempt.tried else (part, place, sentence)
    return "invented_word"
