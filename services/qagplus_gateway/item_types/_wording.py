"""How stems and reasons point at a part of the passage."""

import re
from itertools import islice

from qagplus.sentences import Span
from qagplus.words import content
from qagplus_gateway.attempts import Job

_OPENING_WORDS = 5
_MOST_OPENING_WORDS = 12


def paragraph_around(passage: str, piece: Span) -> Span:
    end = passage.find("\n", piece.end)
    return Span(passage.rfind("\n", 0, piece.start) + 1, len(passage) if end < 0 else end)


def opening(passage: str, paragraph: Span) -> Span:
    """The paragraph's first few words, or more where the passage repeats them."""
    ends = [word.end() for word in islice(re.compile(r"\S+").finditer(passage, *paragraph), _MOST_OPENING_WORDS)]
    openings = [Span(paragraph.start, end) for end in ends[_OPENING_WORDS - 1 :] or ends[-1:]]
    return next((each for each in openings if passage.count(each.of(passage)) == 1), openings[-1])


def paragraph_name(job: Job, paragraph: Span) -> str:
    """Paragraphs are not numbered in every format, so one is named by its opening words."""
    if job.exam.excerpts_only:
        return "the text"
    if not job.passage[: paragraph.start].strip() and not job.passage[paragraph.end :].strip():
        return "the passage"
    # Without quotation marks of its own, or punctuation at its end.
    words = re.sub('["“”]', "", opening(job.passage, paragraph).of(job.passage)).strip(" ,.;:—–-")
    return f"the paragraph that begins “{words}…”"


def quoted_content(job: Job, paragraph: Span) -> set[str]:
    """The content words that a stem shows by naming the paragraph."""
    return content(paragraph_name(job, paragraph).partition("“")[2])


def own_text(job: Job, shown: Span) -> str:
    """The item's excerpt, in an exam where every item has one."""
    return shown.of(job.passage) if job.exam.excerpts_only else ""
