"""The scorer's gRPC face."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

import grpc

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.sentences import Span
from qagplus.v1 import common_pb2, scorer_pb2, scorer_pb2_grpc
from qagplus_scorer.chooser import Chooser
from qagplus_scorer.excerpts import excerpts
from qagplus_scorer.export_encoder import GRAPH
from qagplus_scorer.preparation import exported_answerer
from qagplus_scorer.reader import Reader
from qagplus_serving.runtime.cache import ExportedModel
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
    chooser: Chooser | None = None
    """Takes the place of `reader` when the model is a multiple-choice encoder."""

    def register(self, server: grpc.aio.Server) -> list[str]:
        scorer_pb2_grpc.add_ScorerServiceServicer_to_server(self, server)
        return ["qagplus.v1.ScorerService"]

    def prepare(self) -> ExportedModel:
        return exported_answerer(self.settings.scorer_model, self.settings.device)

    def load(self, exported: ExportedModel, threads: int) -> None:
        hardware = Hardware(self.settings.device, threads)
        if (exported.folder / GRAPH).exists():
            self.chooser = Chooser(exported.folder, hardware)
        else:
            self.reader = Reader(exported.folder, hardware)

    async def warm_up(self) -> None:
        await (self.chooser or self.reader).pick("Bees make honey.", "What do bees make?", ["Honey", "Milk"])

    async def Score(self, request: scorer_pb2.ScoreRequest, context: Any) -> scorer_pb2.ScoreResponse:
        if not self.chooser:
            return scorer_pb2.ScoreResponse(**await self._read(self.reader.pick, request, least_options=2))
        _check(request, least_options=2)
        async with self.working:
            picked = await self.chooser.pick(request.passage, request.question, list(request.options))
        return scorer_pb2.ScoreResponse(**_response(*picked))

    async def Judge(self, request: scorer_pb2.JudgeRequest, context: Any) -> scorer_pb2.JudgeResponse:
        return scorer_pb2.JudgeResponse(**await self._read(self._judging_reader().judge, request, least_options=1))

    async def Verify(self, request: scorer_pb2.VerifyRequest, context: Any) -> scorer_pb2.VerifyResponse:
        reader, passage = self._judging_reader(), request.passage
        check_size("characters in the passage", passage, 0, limits.PASSAGE_CHARACTERS)
        check_size("statements", request.statements, 1, limits.SCORED_OPTIONS)
        for statement in request.statements:
            check_text("statement", statement, limits.SCORED_OPTION_CHARACTERS)

        async def verdict(statement: str) -> scorer_pb2.Verdict:
            spans = await asyncio.to_thread(excerpts, passage, statement, [])
            supported, contradicted, unstated = await reader.verify(_joined(passage, spans), statement)
            return scorer_pb2.Verdict(supported=supported, contradicted=contradicted, unstated=unstated)

        async with self.working:
            return scorer_pb2.VerifyResponse(verdicts=await asyncio.gather(*map(verdict, request.statements)))

    def _judging_reader(self) -> Reader:
        if self.chooser:
            raise InvalidInputError(
                "The scorer's model is a multiple-choice encoder, which can only pick among options. "
                "Judging an option or a statement, as making a quiz does, needs a Flan-T5 --scorer-model"
            )
        return self.reader

    async def _read(
        self,
        read: Callable[[str, str, list[str]], Awaitable[list[float]]],
        request: scorer_pb2.ScoreRequest | scorer_pb2.JudgeRequest,
        least_options: int,
    ) -> dict[str, Any]:
        passage, options = request.passage, list(request.options)
        _check(request, least_options)
        async with self.working:
            spans = await asyncio.to_thread(excerpts, passage, request.question, options)
            probabilities = await read(_joined(passage, spans), request.question, options)
        return _response(probabilities, spans)


def _joined(passage: str, spans: list[Span]) -> str:
    return " ".join(span.of(passage) for span in spans) if spans else passage


def _check(request: scorer_pb2.ScoreRequest | scorer_pb2.JudgeRequest, least_options: int) -> None:
    check_size("characters in the passage", request.passage, 0, limits.PASSAGE_CHARACTERS)
    check_text("question", request.question, limits.SCORED_QUESTION_CHARACTERS)
    check_size("options", request.options, least_options, limits.SCORED_OPTIONS)
    for option in request.options:
        check_text("option", option, limits.SCORED_OPTION_CHARACTERS)


def _response(probabilities: list[float], spans: list[Span]) -> dict[str, Any]:
    return {"probabilities": probabilities, "excerpts": [common_pb2.Span(start=start, end=end) for start, end in spans]}
