"""Faults of wording that show beside the paragraph, before any model is asked."""

import re

from qagplus.passage.english import dictionary
from qagplus.sentences import Span
from qagplus.words import content, has_narrator


def wording_flaw(text: str, paragraph: str, evidence: Span) -> str | None:
    if invents_words(text, paragraph):
        return "invented_word"
    return "wrong_narrator" if misplaces_narrator(text, paragraph, evidence) else None


def invents_words(question: str, paragraph: str) -> bool:
    """Whether it has a name, a number or a non-word that the paragraph lacks."""
    known = content(paragraph)
    new = [
        word
        for word in re.findall(r"\w+", question)[1:]
        if content(word) - known and word.lower() not in paragraph.lower()
    ]
    return any(not word.islower() or word not in dictionary() for word in new)


def misplaces_narrator(question: str, paragraph: str, evidence: Span) -> bool:
    """The models call anyone in a story "the narrator". That needs a first person outside quotation marks."""
    mention = re.search(r"narrator(['’]s)?", question)
    # "The narrator's uncle" may be introduced in any sentence; what the narrator does must be in the evidence.
    return bool(mention and not (has_narrator(paragraph) if mention[1] else has_narrator(paragraph, *evidence)))
