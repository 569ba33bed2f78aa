"""The passage: text in the one form that all offsets refer to."""

from qagplus.passage.askable import askable_sentences
from qagplus.passage.cleaning import clean_passage

__all__ = ["askable_sentences", "clean_passage"]
