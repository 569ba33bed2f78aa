"""The paper's recipe: proposals that are similar enough to the key, grammatical, and not too close to it by BLEU."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

import numpy as np
from sacrebleu.metrics import BLEU

from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD, DIFFICULTY_MEDIUM, BleuTally, Difficulty
from qagplus.v1.distractor_pb2 import OptionPool, Rejection
from qagplus_distractor.recipes.gpt2 import Slot, surroundings, telling_words
from qagplus_distractor.recipes.vectors import WordVectors
from qagplus_serving.runtime.checkpoint import Vocabulary
from qagplus_serving.runtime.session import LanedGraph

SIMILARITY = {DIFFICULTY_EASY: (0.5, 0.75), DIFFICULTY_MEDIUM: (0.75, 0.9), DIFFICULTY_HARD: (0.9, 1.0)}
"""No wrong option is below the first figure. Those above the second are tried last."""
BLEU_LIMIT = 0.5
"""Just lets two words share one, as "Peking University" and "Renmin University" do."""
REGENERATIONS = 20
"""For one question's three wrong options together."""
_BLEU = BLEU(lowercase=True, effective_order=True)
_LONGEST_KEY_TOKENS = 48
_JUDGED_TOKENS = 700
"""Bounds the work on one question."""
_JUDGED_AT_ONCE = 12
_LEEWAY, _LEEWAY_A_WORD = 3.0, 1.0
"""How far a grammatical answer's log-probability may fall below the key's."""


class PaperRecipe:
    def __init__(self, gpt2: LanedGraph, vocabulary: Vocabulary, vectors: WordVectors) -> None:
        self._graph, self._vocabulary, self._vectors = gpt2, vocabulary, vectors

    async def pool(
        self, paragraph: str, question: str, key: str, difficulty: Difficulty.ValueType, seed: int
    ) -> OptionPool:
        if not telling_words(key) or len(self._vocabulary.encode(key)) > _LONGEST_KEY_TOKENS:
            return OptionPool(rejected=[Rejection(text=key, reason="shape")])
        before, after = surroundings(paragraph, question, key)
        slot = Slot(self._graph, self._vocabulary, before, key, after)
        await slot.read()
        proposals = await slot.proposals(np.random.default_rng(seed))
        similar = await asyncio.to_thread(self._similar, key, proposals, difficulty)
        async with aclosing(self._grammatical(slot, key, similar)) as candidates:
            return await bleu_filtered(key, candidates)

    def _similar(self, key: str, texts: list[str], difficulty: Difficulty.ValueType) -> list[str]:
        least, most = SIMILARITY.get(difficulty, SIMILARITY[DIFFICULTY_MEDIUM])
        similarity = {text: self._vectors.similarity(key, text) for text in texts}
        return sorted((text for text in texts if similarity[text] >= least), key=lambda text: similarity[text] >= most)

    async def _grammatical(self, slot: Slot, key: str, texts: list[str]) -> AsyncGenerator[str, None]:
        """Judges no more than the caller takes."""
        texts = texts[: _JUDGED_TOKENS // (len(self._vocabulary.encode(key)) + 2)]
        (own,) = await slot.fluency([key])
        least = own - _LEEWAY - _LEEWAY_A_WORD * len(key.split())
        for start in range(0, len(texts), _JUDGED_AT_ONCE):
            batch = texts[start : start + _JUDGED_AT_ONCE]
            for text, fluency in zip(batch, await slot.fluency(batch), strict=True):
                if fluency >= least:
                    yield text


async def bleu_filtered(key: str, candidates: AsyncIterator[str]) -> OptionPool:
    """Takes candidates until three are far enough from the key, or too many were not."""
    pool = OptionPool(key=key, bleu=BleuTally())
    async for text in candidates:
        score = round(_BLEU.sentence_score(text, [key]).score / 100, 6)
        pool.bleu.sum += score
        if score > BLEU_LIMIT:
            pool.bleu.rejected += 1
            pool.rejected.add(text=text, reason="bleu")
        else:
            pool.bleu.accepted += 1
            pool.wrong.append(text)
        if len(pool.wrong) == 3:
            pool.sets.add(members=range(3))
        if pool.sets or pool.bleu.rejected > REGENERATIONS:
            break
    return pool
