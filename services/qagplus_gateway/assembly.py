"""Turns accepted candidates into items: option order, key positions, reasons and ids."""

import hashlib
import random

from qagplus.quantities import quantity
from qagplus.sentences import Span, sentence_spans
from qagplus.v1 import common_pb2
from qagplus.v1.common_pb2 import Difficulty, Item, Option
from qagplus.words import content
from qagplus_gateway.candidates import Candidate

_OPTIONS = 4


class Assembler:
    """One quiz's items, built in order, with the key at each position about equally often."""

    def __init__(self, passage: str, difficulty: Difficulty.ValueType, seed: int) -> None:
        self._passage, self._difficulty = passage, difficulty
        self._random = random.Random(seed)
        self._key_counts = [0] * _OPTIONS
        self._hidden: list[Span] = []

    def items(self, candidates: list[Candidate]) -> list[Item]:
        """Ordered options leave no choice of position, so they are counted first."""
        self._hidden += [piece for candidate in candidates for piece in candidate.hidden]
        orders = [list(each.order) or (in_order([each.key, *each.wrong]) if each.key else []) for each in candidates]
        for candidate, order in zip(candidates, orders, strict=True):
            if order:
                self._key_counts[order.index(candidate.key)] += 1
        return [
            self._item(candidate, self._shuffled(candidate) if order is None else order, ordered=bool(order))
            for candidate, order in zip(candidates, orders, strict=True)
        ]

    def _shuffled(self, candidate: Candidate) -> list[str]:
        texts, fewest = self._random.sample(candidate.wrong, len(candidate.wrong)), min(self._key_counts)
        place = self._random.choice([index for index, count in enumerate(self._key_counts) if count == fewest])
        self._key_counts[place] += 1
        return [*texts[:place], candidate.key, *texts[place:]]

    def _item(self, candidate: Candidate, texts: list[str], ordered: bool) -> Item:
        identity = (candidate.excerpt + candidate.question, candidate.key, sorted(candidate.wrong))
        return Item(
            id=hashlib.sha256(repr(identity).encode()).hexdigest()[:16],
            type=candidate.type,
            question=candidate.question,
            difficulty=self._difficulty,
            evidence=common_pb2.Span(**candidate.evidence._asdict()),
            options=[
                Option(text=text, correct=text == candidate.key, explanation=self._reason(text, candidate))
                for text in texts
            ],
            ordered=ordered,
            excerpt=candidate.excerpt,
            hidden=[common_pb2.Span(**piece._asdict()) for piece in candidate.hidden],
            typed_answers=candidate.typed_answers,
            unchecked=candidate.unchecked,
            bleu=candidate.bleu,
        )

    def _reason(self, option: str, candidate: Candidate) -> str:
        if candidate.reasons:
            return candidate.reasons[(candidate.key, *candidate.wrong).index(option)]
        if option == candidate.key:
            return f"The passage says: {candidate.evidence.of(self._passage)}"
        context = candidate.context.of(self._passage)
        own = content(option) - content(f"{candidate.question} {candidate.key}")
        source = max(sentence_spans(context), key=lambda sentence: len(own & content(sentence.of(context))))
        is_hidden = any(map(source.shifted(candidate.context.start).overlaps, self._hidden))
        if is_hidden or not own or 2 * len(own & content(source.of(context))) < len(own):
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
