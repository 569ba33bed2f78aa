"""The scorer's gRPC face."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

import grpc

from qagplus import limits
from qagplus.v1 import common_pb2, scorer_pb2, scorer_pb2_grpc
from qagplus_scorer.excerpts import excerpts
from qagplus_scorer.reader import Reader
from qagplus_serving.runtime.cache import ExportedModel, exported
from qagplus_serving.runtime.export_t5 import export_t5
from qagplus_serving.runtime.session import Hardware
from qagplus_serving.service import ModelService, check_size, check_text


class ScorerService(ModelService, scorer_pb2_grpc.ScorerServiceServicer):
    name = "scorer"
    limits: ClassVar = {
        "passage_characters": limits.PASSAGE_CHARACTERS,
        "question_characters": limits.SCORED_QUESTION_CHARACTERS,
        "option_characters": limits.SCORED_OPTION_CHARACTERS,
        "options": limits.SCORED_OPTIONS,
    }

    def register(self, server: grpc.aio.Server) -> list[str]:
        scorer_pb2_grpc.add_ScorerServiceServicer_to_server(self, server)
        return ["qagplus.v1.ScorerService"]

    def prepare(self) -> ExportedModel:
        return exported(self.name, self.settings.scorer_model, None, self.settings.device, export_t5)

    def load(self, exported: ExportedModel, threads: int) -> None:
        self.reader = Reader(exported.folder, Hardware(self.settings.device, threads))

    async def warm_up(self) -> None:
        await self.reader.judge("Bees make honey.", "What do bees make?", ["Honey"])

    async def Score(self, request: scorer_pb2.ScoreRequest, context: Any) -> scorer_pb2.ScoreResponse:
        return scorer_pb2.ScoreResponse(**await self._read(self.reader.pick, request, least_options=2))

    async def Judge(self, request: scorer_pb2.JudgeRequest, context: Any) -> scorer_pb2.JudgeResponse:
        return scorer_pb2.JudgeResponse(**await self._read(self.reader.judge, request, least_options=1))

    async def _read(
        self,
        read: Callable[[str, str, list[str]], Awaitable[list[float]]],
        request: scorer_pb2.ScoreRequest | scorer_pb2.JudgeRequest,
        least_options: int,
    ) -> dict[str, Any]:
        passage, options = request.passage, list(request.options)
        check_size("characters in the passage", passage, 0, limits.PASSAGE_CHARACTERS)
        check_text("question", request.question, limits.SCORED_QUESTION_CHARACTERS)
        check_size("options", options, least_options, limits.SCORED_OPTIONS)
        for option in options:
            check_text("option", option, limits.SCORED_OPTION_CHARACTERS)
        async with self.working:
            spans = await asyncio.to_thread(excerpts, passage, request.question, options)
            text = " ".join(span.of(passage) for span in spans) if spans else passage
            probabilities = await read(text, request.question, options)
        return {
            "probabilities": probabilities,
            "excerpts": [common_pb2.Span(start=start, end=end) for start, end in spans],
        }
