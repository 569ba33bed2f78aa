"""Typed clients for the gateway, blocking and async. Failures are raised as `qagplus.errors`."""

import time
from collections.abc import AsyncGenerator, Generator, Iterable, Sequence
from itertools import count as count_from
from typing import Any, Literal, Self, get_args

import grpc

from qagplus.channel import CHANNEL_OPTIONS, is_connection_failure, typed_errors
from qagplus.errors import InvalidInputError, UnavailableError
from qagplus.settings import PORTS, check_token
from qagplus.v1 import common_pb2, info_pb2, info_pb2_grpc, quiz_pb2, quiz_pb2_grpc, scorer_pb2, scorer_pb2_grpc
from qagplus.v1.common_pb2 import Item, Quiz
from qagplus.v1.quiz_pb2 import StreamQuizResponse

Difficulty = Literal["easy", "medium", "hard"]
Recipe = Literal["verified", "paper", "baseline"]
_RESUMES = 3


class _BaseClient:
    _grpc: Any

    def __init__(
        self,
        address: str = f"127.0.0.1:{PORTS['gateway']}",
        *,
        token: str | None = None,
        credentials: grpc.ChannelCredentials | None = None,
        timeout: float = 3600.0,
    ) -> None:
        """`credentials` turns on TLS, as in `grpc.ssl_channel_credentials()`. `timeout` is each call's, in seconds."""
        if token:
            check_token(token)
        if credentials:
            self._channel = self._grpc.secure_channel(address, credentials, CHANNEL_OPTIONS)
        else:
            self._channel = self._grpc.insecure_channel(address, CHANNEL_OPTIONS)
        self._peer = f"The server at {address}"
        self._call: dict[str, Any] = {
            "timeout": timeout,
            "metadata": (("authorization", f"Bearer {token}"),) if token else (),
        }
        self._quiz: Any = quiz_pb2_grpc.QuizServiceStub(self._channel)
        self._scorer: Any = scorer_pb2_grpc.ScorerServiceStub(self._channel)
        self._info: Any = info_pb2_grpc.InfoServiceStub(self._channel)


class Client(_BaseClient):
    _grpc = grpc

    def generate(
        self,
        passage: str,
        count: int = 10,
        *,
        difficulty: Difficulty = "medium",
        seed: int = 0,
        avoid: Iterable[Item] = (),
        types: Sequence[str] = (),
        exam: str = "",
        recipe: Recipe = "verified",
    ) -> Quiz:
        """A whole quiz. If it has fewer than `count` items, its `shortfall` says why."""
        request = quiz_request(
            quiz_pb2.GenerateQuizRequest, passage, count, difficulty, seed, avoid, types, exam, recipe
        )
        with typed_errors(self._peer):
            return self._quiz.GenerateQuiz(request, **self._call).quiz

    def stream(
        self,
        passage: str,
        count: int = 10,
        *,
        difficulty: Difficulty = "medium",
        seed: int = 0,
        avoid: Iterable[Item] = (),
        types: Sequence[str] = (),
        exam: str = "",
        recipe: Recipe = "verified",
    ) -> Generator[StreamQuizResponse, None, None]:
        """The same quiz as it is written. Closing the iterator stops the work."""
        request = quiz_request(quiz_pb2.StreamQuizRequest, passage, count, difficulty, seed, avoid, types, exam, recipe)
        replay = _Replay(self._call)
        with typed_errors(self._peer):
            while True:
                call = self._quiz.StreamQuiz(request, **replay.call_arguments())
                try:
                    yield from filter(replay.is_new, call)
                    return
                except grpc.RpcError as error:
                    replay.restart_after(error)
                finally:
                    call.cancel()

    def score(self, passage: str, question: str, options: Sequence[str]) -> scorer_pb2.ScoreResponse:
        """How likely the answer model is to pick each option. With an empty passage, it guesses."""
        request = _score_request(passage, question, options)
        with typed_errors(self._peer):
            return self._scorer.Score(request, **self._call)

    def info(self) -> info_pb2.InfoResponse:
        with typed_errors(self._peer):
            return self._info.Info(info_pb2.InfoRequest(), **self._call)

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_BaseClient):
    """`Client` for asyncio. Cancelling a task stops its work on the servers."""

    _grpc = grpc.aio

    async def generate(
        self,
        passage: str,
        count: int = 10,
        *,
        difficulty: Difficulty = "medium",
        seed: int = 0,
        avoid: Iterable[Item] = (),
        types: Sequence[str] = (),
        exam: str = "",
        recipe: Recipe = "verified",
    ) -> Quiz:
        request = quiz_request(
            quiz_pb2.GenerateQuizRequest, passage, count, difficulty, seed, avoid, types, exam, recipe
        )
        with typed_errors(self._peer):
            return (await self._quiz.GenerateQuiz(request, **self._call)).quiz

    async def stream(
        self,
        passage: str,
        count: int = 10,
        *,
        difficulty: Difficulty = "medium",
        seed: int = 0,
        avoid: Iterable[Item] = (),
        types: Sequence[str] = (),
        exam: str = "",
        recipe: Recipe = "verified",
    ) -> AsyncGenerator[StreamQuizResponse, None]:
        request = quiz_request(quiz_pb2.StreamQuizRequest, passage, count, difficulty, seed, avoid, types, exam, recipe)
        replay = _Replay(self._call)
        with typed_errors(self._peer):
            while True:
                call = self._quiz.StreamQuiz(request, **replay.call_arguments())
                try:
                    async for event in call:
                        if replay.is_new(event):
                            yield event
                    return
                except grpc.RpcError as error:
                    replay.restart_after(error)
                finally:
                    call.cancel()

    async def score(self, passage: str, question: str, options: Sequence[str]) -> scorer_pb2.ScoreResponse:
        request = _score_request(passage, question, options)
        with typed_errors(self._peer):
            return await self._scorer.Score(request, **self._call)

    async def info(self) -> info_pb2.InfoResponse:
        with typed_errors(self._peer):
            return await self._info.Info(info_pb2.InfoRequest(), **self._call)

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def quiz_request(
    kind: type,
    passage: str,
    count: int,
    difficulty: str,
    seed: int,
    avoid: Iterable[Item],
    types: Sequence[str] = (),
    exam: str = "",
    recipe: str = "verified",
) -> Any:
    """A request for a quiz. The gateway checks all that the message can hold."""
    if isinstance(types, str):
        raise InvalidInputError("The types must be a list of names, not one text")
    if recipe not in get_args(Recipe):
        raise InvalidInputError("The recipe must be verified, paper or baseline")
    choices = {"types": types, "exam": exam, "recipe": f"RECIPE_{recipe.upper()}"}
    try:
        level = common_pb2.Difficulty.Value(f"DIFFICULTY_{difficulty.upper()}")
        return kind(passage=passage, count=count, difficulty=level, seed=seed, avoid=avoid, **choices)
    except ValueError as error:
        raise InvalidInputError(
            "The passage must be valid Unicode, the difficulty easy, medium or hard, and the count and seed in range"
        ) from error


def add_event(quiz: Quiz, event: StreamQuizResponse) -> None:
    """Builds up a quiz from its stream."""
    if event.HasField("passage"):
        quiz.passage = event.passage
    elif event.HasField("item"):
        quiz.items.append(event.item)
    elif event.HasField("shortfall"):
        quiz.shortfall = event.shortfall
    elif event.HasField("substitution"):
        quiz.substitution = event.substitution


def _score_request(passage: str, question: str, options: Sequence[str]) -> scorer_pb2.ScoreRequest:
    if isinstance(options, str):
        raise InvalidInputError("The options must be a list of texts, not one text")
    try:
        return scorer_pb2.ScoreRequest(passage=passage, question=question, options=options)
    except ValueError as error:
        raise InvalidInputError("The passage, question and options must be valid Unicode") from error


class _Replay:
    """gRPC does not retry a stream that has begun. Quizzes are repeatable, so we ask again and skip what we have."""

    def __init__(self, call: dict[str, Any]) -> None:
        self._call, self._started = call, time.monotonic()
        self._events: list[StreamQuizResponse] = []
        self._position = count_from()
        self._restarts = 0

    def call_arguments(self) -> dict[str, Any]:
        """One deadline spans every attempt."""
        return self._call | {"timeout": self._call["timeout"] - (time.monotonic() - self._started)}

    def is_new(self, event: StreamQuizResponse) -> bool:
        position = next(self._position)
        if position == len(self._events):
            self._events.append(event)
            return True
        if event != self._events[position]:
            raise UnavailableError("The server went away, and the one that took over writes a different quiz")
        return False

    def restart_after(self, error: grpc.RpcError) -> None:
        self._restarts += 1
        if not self._events or self._restarts > _RESUMES or not is_connection_failure(error):
            raise error
        self._position = count_from()
