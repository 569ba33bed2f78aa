"""The gateway's gRPC face."""

from collections.abc import AsyncIterator
from typing import Any, ClassVar

import grpc

from qagplus import limits
from qagplus.client import add_event
from qagplus.v1 import info_pb2, quiz_pb2, quiz_pb2_grpc, scorer_pb2, scorer_pb2_grpc
from qagplus_gateway.backends import Backends
from qagplus_gateway.quiz_maker import quiz_events
from qagplus_serving.gate import Gate
from qagplus_serving.service import Service


class GatewayService(Service, quiz_pb2_grpc.QuizServiceServicer, scorer_pb2_grpc.ScorerServiceServicer):
    name = "gateway"
    limits: ClassVar = {
        "passage_characters": limits.PASSAGE_CHARACTERS,
        "items": limits.ITEMS,
        "avoided_items": limits.AVOIDED_ITEMS,
    }
    max_requests = 8
    page_url: str | None = None

    def register(self, server: grpc.aio.Server) -> list[str]:
        self._backends = Backends(self.settings)
        quiz_pb2_grpc.add_QuizServiceServicer_to_server(self, server)
        scorer_pb2_grpc.add_ScorerServiceServicer_to_server(self, server)
        return ["qagplus.v1.QuizService", "qagplus.v1.ScorerService"]

    async def start(self, gate: Gate) -> None:
        """The gateway is ready whether or not the models are, so that it can say which service is down."""
        if self.settings.http_port >= 0:
            # Imported here because `qagplus generate` starts a gateway with no page.
            from qagplus_gateway.web.server import PageServer

            self._page = PageServer(self.settings, gate, self._backends)
            self.page_url = await self._page.start()

    async def drain(self) -> None:
        if self.page_url:
            await self._page.stop()

    async def stop(self) -> None:
        await self._backends.close()

    async def models(self) -> list[info_pb2.Model]:
        return await self._backends.models()

    async def GenerateQuiz(self, request: quiz_pb2.GenerateQuizRequest, context: Any) -> quiz_pb2.GenerateQuizResponse:
        response = quiz_pb2.GenerateQuizResponse()
        async for event in quiz_events(self._backends, request):
            add_event(response.quiz, event)
        return response

    def StreamQuiz(
        self, request: quiz_pb2.StreamQuizRequest, context: Any
    ) -> AsyncIterator[quiz_pb2.StreamQuizResponse]:
        return quiz_events(self._backends, request)

    async def Score(self, request: scorer_pb2.ScoreRequest, context: Any) -> scorer_pb2.ScoreResponse:
        return await self._backends.score(request)

    async def Judge(self, request: scorer_pb2.JudgeRequest, context: Any) -> scorer_pb2.JudgeResponse:
        return await self._backends.judge(request)

    async def Verify(self, request: scorer_pb2.VerifyRequest, context: Any) -> scorer_pb2.VerifyResponse:
        return await self._backends.verify(request)
