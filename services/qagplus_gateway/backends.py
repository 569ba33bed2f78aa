"""The gateway's calls to the three model services."""

import asyncio
import time
from collections.abc import Awaitable, Iterable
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


class Backends:
    def __init__(self, settings: ServerSettings) -> None:
        self._channels = {
            service: grpc.aio.insecure_channel(getattr(settings, f"{service}_address"), CHANNEL_OPTIONS)
            for service in MODEL_SERVICES
        }
        self._generator = generator_pb2_grpc.GeneratorServiceStub(self._channels["generator"])
        self._distractor = distractor_pb2_grpc.DistractorServiceStub(self._channels["distractor"])
        self._scorer = scorer_pb2_grpc.ScorerServiceStub(self._channels["scorer"])

    async def pairs(self, request: generator_pb2.GeneratePairsRequest) -> generator_pb2.GeneratePairsResponse:
        return await _call("generator", self._generator.GeneratePairs, request)

    async def options(self, request: distractor_pb2.WriteOptionsRequest) -> distractor_pb2.WriteOptionsResponse:
        return await _call("distractor", self._distractor.WriteOptions, request)

    async def score(self, request: scorer_pb2.ScoreRequest) -> scorer_pb2.ScoreResponse:
        return await _call("scorer", self._scorer.Score, request)

    async def judge(self, request: scorer_pb2.JudgeRequest) -> scorer_pb2.JudgeResponse:
        return await _call("scorer", self._scorer.Judge, request)

    async def models(self) -> list[info_pb2.Model]:
        answers = await together(
            _call(service, info_pb2_grpc.InfoServiceStub(channel).Info, info_pb2.InfoRequest())
            for service, channel in self._channels.items()
        )
        return [model for answer in answers for model in answer.models]

    async def close(self) -> None:
        await together(channel.close() for channel in self._channels.values())


async def together(work: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like `asyncio.gather`, but the first failure stops the rest."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def _call(service: str, method: Any, request: Any) -> Any:
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            with typed_errors(f"The {service} service"):
                return await method(request, **current_call.get().onward())
        except OverloadedError as error:
            if time.monotonic() + error.retry_after > give_up:
                raise
            await asyncio.sleep(error.retry_after)
