"""The distractor service's gRPC face."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any, ClassVar

import grpc

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.settings import ServerSettings
from qagplus.v1 import common_pb2, distractor_pb2, distractor_pb2_grpc
from qagplus_distractor.critic import Critic
from qagplus_distractor.drafting import Drafter
from qagplus_distractor.flaws import stem_flaw
from qagplus_distractor.pools import filtered_pool
from qagplus_distractor.recipes.service import Recipes
from qagplus_distractor.writer import Question, Writer
from qagplus_serving.runtime.cache import ExportedModel, exported
from qagplus_serving.runtime.checkpoint import Adapter
from qagplus_serving.runtime.export_causal import WRITER_LANES, export_causal
from qagplus_serving.runtime.session import Hardware
from qagplus_serving.service import ModelService, check_size, check_text

SHIPPED_ADAPTER = Path(__file__).parent / "weights" / "writer.safetensors"
SHIPPED_CRITIC = SHIPPED_ADAPTER.with_name("critic.safetensors")
_PLACE_CHARACTERS, _OPTIONS_CHARACTERS = 2_400, 350
"""A place holds a usual request, and about 80 MB. The second figure is what one question's options add."""
_REWORDED = {common_pb2.DIFFICULTY_EASY: False, common_pb2.DIFFICULTY_HARD: True}
"""At medium, every other key is."""


class DistractorService(ModelService, distractor_pb2_grpc.DistractorServiceServicer):
    name = "distractor"
    limits: ClassVar = {
        "paragraph_characters": limits.PARAGRAPH_CHARACTERS,
        "questions": limits.QUESTIONS,
        "question_characters": limits.QUESTION_CHARACTERS,
    }

    at_once = WRITER_LANES

    def __init__(self, settings: ServerSettings) -> None:
        super().__init__(settings)
        self._queue = asyncio.Lock()

    @asynccontextmanager
    async def _room_for(self, characters: int) -> AsyncIterator[None]:
        """A large request takes several places, which bounds the memory of all the key-value caches."""
        async with AsyncExitStack() as places:
            async with self._queue:
                for _ in range(min(ceil(characters / _PLACE_CHARACTERS), self.at_once)):
                    await places.enter_async_context(self.working)
            yield

    @cached_property
    def recipes(self) -> Recipes:
        return Recipes(self.settings)

    def register(self, server: grpc.aio.Server) -> list[str]:
        distractor_pb2_grpc.add_DistractorServiceServicer_to_server(self, server)
        return ["qagplus.v1.DistractorService"]

    def prepare(self) -> ExportedModel:
        adapter = Adapter(Path(self.settings.writer_adapter or SHIPPED_ADAPTER), holding="down_proj.lora_a")
        self._critic = Critic(Path(self.settings.critic or SHIPPED_CRITIC))
        if self._critic.backbone != adapter.backbone:
            raise InvalidInputError(f"The critic reads {self._critic.backbone}; train one for {adapter.backbone}")
        return exported(self.name, adapter.backbone, adapter, self.settings.device, export_causal)

    def load(self, exported: ExportedModel, threads: int) -> None:
        self.drafter = Drafter(Writer(exported.folder, Hardware(self.settings.device, threads)), self._critic)

    async def warm_up(self) -> None:
        await self.drafter.warm_up()

    async def WriteOptions(
        self, request: distractor_pb2.WriteOptionsRequest, context: Any
    ) -> distractor_pb2.WriteOptionsResponse:
        check_text("paragraph", request.paragraph, limits.PARAGRAPH_CHARACTERS)
        check_size("questions", request.questions, 1, limits.QUESTIONS)
        check_size("best questions", request.best, 0, limits.QUESTIONS)
        for asked in request.questions:
            check_text("question", asked.question, limits.QUESTION_CHARACTERS)
            check_text("answer", asked.answer, limits.QUESTION_CHARACTERS)
        if request.recipe not in (common_pb2.RECIPE_UNSPECIFIED, common_pb2.RECIPE_VERIFIED):
            return distractor_pb2.WriteOptionsResponse(pools=await self.recipes.pools(request, self.working))
        response, sound = distractor_pb2.WriteOptionsResponse(), []
        for index, asked in enumerate(request.questions):
            reworded = _REWORDED.get(request.difficulty, (index + request.seed) % 2 == 0)
            question = Question(" ".join(asked.question.split()), " ".join(asked.answer.split()), reworded)
            pool = response.pools.add()
            if flaw := stem_flaw(question.text):
                pool.rejected.add(text=question.text, reason=flaw)
            else:
                sound.append((question, pool))
        if sound:
            questions = [question for question, _ in sound]
            written = _OPTIONS_CHARACTERS * min(request.best or len(questions), len(questions))
            read = len(request.paragraph) + sum(len(each.text + each.answer) for each in questions)
            async with self._room_for(read + written):
                drafts = await self.drafter.drafts(request.paragraph, questions, request.seed, request.best)
            for (question, pool), draft in zip(sound, drafts, strict=True):
                pool.CopyFrom(filtered_pool(request.paragraph, question.text, draft))
        return response

    async def WriteMeanings(
        self, request: distractor_pb2.WriteMeaningsRequest, context: Any
    ) -> distractor_pb2.WriteMeaningsResponse:
        check_text("paragraph", request.paragraph, limits.PARAGRAPH_CHARACTERS)
        check_size("words", request.words, 1, limits.WORDS)
        check_size("words to choose", request.count, 1, limits.QUESTIONS)
        for word in request.words:
            check_text("word", word, limits.WORD_CHARACTERS)
        async with self._room_for(len(request.paragraph)):
            meanings = await self.drafter.meanings(request.paragraph, list(request.words), request.count, request.seed)
        return distractor_pb2.WriteMeaningsResponse(meanings=meanings)

    async def RateTexts(
        self, request: distractor_pb2.RateTextsRequest, context: Any
    ) -> distractor_pb2.RateTextsResponse:
        check_size("characters in the start", request.start, 0, limits.PARAGRAPH_CHARACTERS)
        check_size("endings", request.endings, 1, limits.SCORED_OPTIONS)
        for ending in request.endings:
            check_text("ending", ending, limits.SCORED_OPTION_CHARACTERS)
        async with self._room_for(len(request.start) + sum(map(len, request.endings))):
            scores = await self.drafter.rate(request.start, list(request.endings))
        return distractor_pb2.RateTextsResponse(log_probabilities=scores)

    async def ContinueList(
        self, request: distractor_pb2.ContinueListRequest, context: Any
    ) -> distractor_pb2.ContinueListResponse:
        check_text("start", request.start, limits.PARAGRAPH_CHARACTERS)
        async with self._room_for(len(request.start)):
            return distractor_pb2.ContinueListResponse(members=await self.drafter.members(request.start))
