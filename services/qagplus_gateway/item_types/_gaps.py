"""What the types with one gap in an excerpt have in common."""

from qagplus.sentences import Span
from qagplus_gateway.attempts import Attempt, Job

GAP = "______"


def excerpt_around(job: Job, attempt: Attempt, needed: Span) -> Span | None:
    """The `needed` sentences, with earlier and then later ones until the exam's least length is met, if it can be."""
    least, most = job.exam.excerpt_words
    sentences, excerpt = attempt.window.sentences, needed
    earlier = [sentence for sentence in reversed(sentences) if sentence.end <= needed.start]
    for sentence in earlier + [sentence for sentence in sentences if sentence.start >= needed.end]:
        if len(excerpt.of(job.passage).split()) < least:
            excerpt = Span(min(excerpt.start, sentence.start), max(excerpt.end, sentence.end))
    return excerpt if least <= len(excerpt.of(job.passage).split()) <= most else None


def is_shown(attempt: Attempt, piece: Span) -> bool:
    """Whether an item already taken shows that piece or rests on it, so that it cannot be hidden."""
    return any(item.shows(piece) for item in attempt.taken)


def filled(passage: str, excerpt: Span, gap: Span, filling: str = GAP) -> str:
    return passage[excerpt.start : gap.start] + filling + passage[gap.end : excerpt.end]
