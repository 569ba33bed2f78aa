"""The gateway's calls to the three model services."""

import asyncio
import time
from collections.abc import Awaitable, Iterable, Sequence
from typing import Any, TypeVar

import grpc

from qagplus.channel import CHANNEL_OPTIONS, typed_errors
from qagplus.errors import OverloadedError
from qagplus.settings import MODEL_SERVICES, ServerSettings
from qagplus.v1 import (
    distractor_pb2,
    distractor_pb2_grpc,
    generator_pb2,
    generator_pb2_grpc,
    info_pb2,
    info_pb2_grpc,
    scorer_pb2,
    scorer_pb2_grpc,
)
from qagplus_serving.gate import current_call

Result = TypeVar("Result")
_PATIENCE_SECONDS = 60
"""An admitted quiz waits this long for a busy service, rather than lose the work already done."""
_REOPEN_SECONDS = 1


class Backends:
    def __init__(self, settings: ServerSettings) -> None:
        self._all = [_Backend(service, getattr(settings, f"{service}_address")) for service in MODEL_SERVICES]
        self._generator, self._distractor, self._scorer = self._all

    async def pairs(self, request: generator_pb2.GeneratePairsRequest) -> generator_pb2.GeneratePairsResponse:
        return await self._generator.call(generator_pb2_grpc.GeneratorServiceStub, "GeneratePairs", request)

    async def options(self, request: distractor_pb2.WriteOptionsRequest) -> distractor_pb2.WriteOptionsResponse:
        return await self._distractor.call(distractor_pb2_grpc.DistractorServiceStub, "WriteOptions", request)

    async def meanings(self, request: distractor_pb2.WriteMeaningsRequest) -> Sequence[distractor_pb2.Meaning]:
        response = await self._distractor.call(distractor_pb2_grpc.DistractorServiceStub, "WriteMeanings", request)
        return response.meanings

    async def rate(self, start: str, endings: list[str]) -> list[float]:
        """Each ending's log-probability after `start`."""
        request = distractor_pb2.RateTextsRequest(start=start, endings=endings)
        response = await self._distractor.call(distractor_pb2_grpc.DistractorServiceStub, "RateTexts", request)
        return list(response.log_probabilities)

    async def members(self, start: str) -> Sequence[distractor_pb2.Member]:
        request = distractor_pb2.ContinueListRequest(start=start)
        return (await self._distractor.call(distractor_pb2_grpc.DistractorServiceStub, "ContinueList", request)).members

    async def verify(self, request: scorer_pb2.VerifyRequest) -> scorer_pb2.VerifyResponse:
        return await self._scorer.call(scorer_pb2_grpc.ScorerServiceStub, "Verify", request)

    async def score(self, request: scorer_pb2.ScoreRequest) -> scorer_pb2.ScoreResponse:
        return await self._scorer.call(scorer_pb2_grpc.ScorerServiceStub, "Score", request)

    async def judge(self, request: scorer_pb2.JudgeRequest) -> scorer_pb2.JudgeResponse:
        return await self._scorer.call(scorer_pb2_grpc.ScorerServiceStub, "Judge", request)

    async def models(self) -> list[info_pb2.Model]:
        answers = await together(
            backend.call(info_pb2_grpc.InfoServiceStub, "Info", info_pb2.InfoRequest()) for backend in self._all
        )
        return [model for answer in answers for model in answer.models]

    async def close(self) -> None:
        await together(backend.close() for backend in self._all)


async def together(work: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like `asyncio.gather`, but the first failure stops the rest."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


class _Backend:
    """The replicas of one service."""

    def __init__(self, service: str, address: str) -> None:
        self._peer, self._address = f"The {service} service", address
        self._open()

    async def call(self, stub: type, method: str, request: Any) -> Any:
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while True:
            channel = self._live_channel()
            try:
                with typed_errors(self._peer):
                    return await getattr(stub(channel), method)(request, **current_call.get().onward())
            except OverloadedError as error:
                if time.monotonic() + error.retry_after > give_up:
                    raise
                await asyncio.sleep(error.retry_after)

    async def close(self) -> None:
        await self._channel.close()

    def _open(self) -> None:
        self._channel, self._opened = grpc.aio.insecure_channel(self._address, CHANNEL_OPTIONS), time.monotonic()

    def _live_channel(self) -> grpc.aio.Channel:
        # A service with no ready pod has no DNS name, and gRPC then waits up to two minutes between look-ups.
        # Only a new channel asks at once. The old one closes itself when its last call lets go of it.
        failing = self._channel.get_state() == grpc.ChannelConnectivity.TRANSIENT_FAILURE
        if failing and time.monotonic() - self._opened > _REOPEN_SECONDS:
            self._open()
        return self._channel
