"""Answers WriteOptions for the paper's recipes."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from qagplus.errors import InvalidInputError
from qagplus.settings import ServerSettings
from qagplus.v1.common_pb2 import RECIPE_BASELINE, RECIPE_PAPER
from qagplus.v1.distractor_pb2 import OptionPool, WriteOptionsRequest
from qagplus_distractor.recipes.baseline import baseline_pools

if TYPE_CHECKING:
    from qagplus_distractor.recipes.paper import PaperRecipe


class Recipes:
    """The paper recipe's models, and gensim, load on its first use."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._loading: asyncio.Future[PaperRecipe] | None = None

    def prepare(self) -> Path:
        from qagplus_distractor.recipes import loading

        return loading.prepare(self._settings)[0]

    async def pools(self, request: WriteOptionsRequest, working: asyncio.Semaphore) -> list[OptionPool]:
        """Waits for the models before it takes a place in `working`, which the default recipe needs too."""
        answers = [" ".join(each.answer.split()) for each in request.questions]
        if request.recipe == RECIPE_BASELINE:
            return baseline_pools(answers, request.seed)
        if request.recipe != RECIPE_PAPER:
            raise InvalidInputError("The recipe must be verified, paper or baseline")
        paper = await self._paper()
        async with working:
            return [
                await paper.pool(request.paragraph, each.question, answer, request.difficulty, request.seed)
                for each, answer in zip(request.questions, answers, strict=True)
            ]

    async def _paper(self) -> "PaperRecipe":
        """Callers share one load, which outlives any that leave. After a failure the next caller tries again."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = asyncio.ensure_future(asyncio.to_thread(self._load))
        return await asyncio.shield(self._loading)

    def _load(self) -> "PaperRecipe":
        from qagplus_distractor.recipes import loading

        return loading.load(self._settings)
