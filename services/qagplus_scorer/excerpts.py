"""Chooses what to read of a passage that is longer than the model can take in."""

import math
from collections import Counter

from qagplus.sentences import Span, sentence_spans
from qagplus.words import content

READ_CHARACTERS = 4_800
_PIECE_CHARACTERS = 600


def excerpts(passage: str, question: str, options: list[str]) -> list[Span]:
    """The pieces that share the most rare words with the item, in order. Empty when the whole passage fits."""
    if len(passage) <= READ_CHARACTERS:
        return []
    pieces: list[Span] = []
    for sentence in sentence_spans(passage):
        if pieces and sentence.end - pieces[-1].start <= _PIECE_CHARACTERS:
            pieces[-1] = Span(pieces[-1].start, sentence.end)
        else:
            starts = range(sentence.start, sentence.end, _PIECE_CHARACTERS)
            pieces += [Span(start, min(start + _PIECE_CHARACTERS, sentence.end)) for start in starts]
    asked = content(question)
    wanted = asked | content(" ".join(options))
    shared = {piece: content(piece.of(passage)) & wanted for piece in pieces}
    spread = Counter(word for found in shared.values() for word in found)

    def relevance(piece: Span) -> float:
        return math.fsum((1 + (word in asked)) * math.log(1 + len(pieces) / spread[word]) for word in shared[piece])

    return sorted(sorted(pieces, key=relevance, reverse=True)[: READ_CHARACTERS // _PIECE_CHARACTERS])
