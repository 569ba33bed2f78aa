"""The distractor service's gRPC face."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import grpc

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.v1 import common_pb2, distractor_pb2, distractor_pb2_grpc
from qagplus_distractor.critic import Critic
from qagplus_distractor.drafting import Drafter
from qagplus_distractor.flaws import stem_flaw
from qagplus_distractor.pools import filtered_pool
from qagplus_distractor.recipes.service import Recipes
from qagplus_distractor.tasks import TASKS
from qagplus_distractor.writer import Question, Writer
from qagplus_serving.runtime.cache import ExportedModel, exported
from qagplus_serving.runtime.checkpoint import Adapter
from qagplus_serving.runtime.export_causal import export_causal
from qagplus_serving.runtime.session import Hardware
from qagplus_serving.service import ModelService, check_size, check_text

SHIPPED_ADAPTER = Path(__file__).parent / "weights" / "writer.safetensors"
SHIPPED_CRITIC = SHIPPED_ADAPTER.with_name("critic.safetensors")
_REWORDED = {common_pb2.DIFFICULTY_EASY: False, common_pb2.DIFFICULTY_HARD: True}
"""At medium, every other key is."""


class DistractorService(ModelService, distractor_pb2_grpc.DistractorServiceServicer):
    name = "distractor"
    limits: ClassVar = {
        "paragraph_characters": limits.PARAGRAPH_CHARACTERS,
        "questions": limits.QUESTIONS,
        "question_characters": limits.QUESTION_CHARACTERS,
    }

    at_once = 6
    """A request's key-value cache takes up to 300 MB."""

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
            async with self.working:
                questions = [question for question, _ in sound]
                drafts = await self.drafter.drafts(request.paragraph, questions, request.seed, request.best)
            for (question, pool), draft in zip(sound, drafts, strict=True):
                pool.CopyFrom(filtered_pool(request.paragraph, question.text, draft))
        return response

    async def WriteParts(
        self, request: distractor_pb2.WritePartsRequest, context: Any
    ) -> distractor_pb2.WritePartsResponse:
        check_text("paragraph", request.paragraph, limits.PARAGRAPH_CHARACTERS)
        check_size("cues", request.cues, 1, limits.QUESTIONS)
        for cue in request.cues:
            check_size("characters in a cue's sentence", cue.sentence, 0, limits.PARAGRAPH_CHARACTERS)
            check_size("words in a cue", cue.words, 0, limits.CUE_WORDS)
            for word in cue.words:
                check_text("word", word, limits.WORD_CHARACTERS)
            if cue.task not in TASKS:
                raise InvalidInputError("Each cue needs a task")
        async with self.working:
            parts = await self.drafter.parts(request.paragraph, list(request.cues), request.seed)
        return distractor_pb2.WritePartsResponse(parts=parts)

    async def RateTexts(
        self, request: distractor_pb2.RateTextsRequest, context: Any
    ) -> distractor_pb2.RateTextsResponse:
        check_size("characters in the start", request.start, 0, limits.PARAGRAPH_CHARACTERS)
        check_size("endings", request.endings, 1, limits.SCORED_OPTIONS)
        for ending in request.endings:
            check_text("ending", ending, limits.SCORED_OPTION_CHARACTERS)
        async with self.working:
            scores = await self.drafter.rate(request.start, list(request.endings))
        return distractor_pb2.RateTextsResponse(log_probabilities=scores)

    async def ContinueList(
        self, request: distractor_pb2.ContinueListRequest, context: Any
    ) -> distractor_pb2.ContinueListResponse:
        check_text("start", request.start, limits.PARAGRAPH_CHARACTERS)
        async with self.working:
            return distractor_pb2.ContinueListResponse(members=await self.drafter.members(request.start))
