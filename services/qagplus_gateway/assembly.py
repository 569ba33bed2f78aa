"""Turns accepted candidates into items: option order, key positions, reasons and ids."""

import hashlib
import random

from qagplus.quantities import quantity
from qagplus.sentences import sentence_spans
from qagplus.v1.common_pb2 import Difficulty, Item, Option, Span
from qagplus.words import content
from qagplus_gateway.candidates import Candidate

_OPTIONS = 4


class Assembler:
    """One quiz's items, built in order, with the key at each position about equally often."""

    def __init__(self, passage: str, difficulty: Difficulty.ValueType, seed: int) -> None:
        self._passage, self._difficulty = passage, difficulty
        self._random = random.Random(seed)
        self._key_counts = [0] * _OPTIONS

    def item(self, candidate: Candidate, later: list[Candidate]) -> Item:
        """`later` are the candidates known to follow: those with ordered options have no choice of position."""
        texts = in_order([candidate.key, *candidate.wrong])
        ordered = texts is not None
        if texts is None:
            counts = list(self._key_counts)
            for other in later:
                if fixed := in_order([other.key, *other.wrong]):
                    counts[fixed.index(other.key)] += 1
            texts = self._random.sample(candidate.wrong, len(candidate.wrong))
            texts.insert(
                self._random.choice([i for i, count in enumerate(counts) if count == min(counts)]), candidate.key
            )
        self._key_counts[texts.index(candidate.key)] += 1
        return Item(
            id=hashlib.sha256(repr((candidate.question, candidate.key, sorted(candidate.wrong))).encode()).hexdigest()[
                :16
            ],
            type="factual",
            question=candidate.question,
            difficulty=self._difficulty,
            evidence=Span(start=candidate.evidence.start, end=candidate.evidence.end),
            options=[
                Option(text=text, correct=text == candidate.key, explanation=self._reason(text, candidate))
                for text in texts
            ],
            ordered=ordered,
        )

    def _reason(self, option: str, candidate: Candidate) -> str:
        if option == candidate.key:
            return f"The passage says: {candidate.evidence.of(self._passage)}"
        context = candidate.context.of(self._passage)
        own = content(option) - content(f"{candidate.question} {candidate.key}")
        source = max(sentence_spans(context), key=lambda sentence: len(own & content(sentence.of(context))))
        if not own or 2 * len(own & content(source.of(context))) < len(own):
            return "The passage does not give this as the answer."
        if source.shifted(candidate.context.start).overlaps(candidate.evidence):
            return f"This uses words from the right sentence, but is not what it says: {source.of(context)}"
        return f"This borrows words from a sentence about something else: {source.of(context)}"


def in_order(options: list[str]) -> list[str] | None:
    """The options sorted, if all are amounts or dates of one kind."""
    amounts = {option: amount for option in options if (amount := quantity(option))}
    if len(amounts) < len(options) or len({amount.frame for amount in amounts.values()}) > 1:
        return None
    return sorted(options, key=amounts.__getitem__)
