"""What each service is asked, made from passages."""

import re
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle, islice
from typing import Any, ClassVar

from qagplus import limits
from qagplus.channel import typed_errors
from qagplus.documents import read_document
from qagplus.errors import InvalidInputError
from qagplus.v1 import distractor_pb2_grpc, generator_pb2_grpc, info_pb2_grpc, quiz_pb2_grpc, scorer_pb2_grpc
from qagplus.v1.distractor_pb2 import AnsweredQuestion, WriteOptionsRequest
from qagplus.v1.generator_pb2 import GeneratePairsRequest
from qagplus.v1.info_pb2 import InfoRequest, InfoResponse
from qagplus.v1.quiz_pb2 import StreamQuizRequest
from qagplus.v1.scorer_pb2 import ScoreRequest
from qagplus.words import STOP_WORDS
from qagplus_gateway.planning import windows

_INFO_SECONDS = 10
_ANSWER_WORDS = 5
_OPTIONS = 4


def sample_passages() -> list[str]:
    """Model-written. They have more paragraphs than a distractor replica remembers, so none comes cheap."""
    samples = sorted((files("qagplus_loadtest") / "passages").iterdir(), key=lambda file: file.name)
    return [read_document(file.read_bytes(), file.name) for file in samples]


@dataclass(frozen=True)
class Target:
    """Unlike `qagplus.client`, this never resumes a broken stream: that would hide the failure."""

    address: str
    channel: Any
    token: str

    async def answers(self, stub: type, method: str, request: Any, timeout: float) -> AsyncIterator[Any]:
        metadata = (("authorization", f"Bearer {self.token}"),) if self.token else ()
        call = getattr(stub(self.channel), method)(request, timeout=timeout, metadata=metadata)
        with typed_errors(f"The server at {self.address}"):
            if method.startswith("Stream"):
                async for event in call:
                    yield event
            else:
                yield await call

    async def info(self) -> InfoResponse:
        call = self.answers(info_pb2_grpc.InfoServiceStub, "Info", InfoRequest(), _INFO_SECONDS)
        (answer,) = [each async for each in call]
        return answer


class Workload:
    """Requests go through the passages in turn, each with a seed of its own."""

    unit: ClassVar[str]
    stub: ClassVar[type]
    method: ClassVar[str]
    usual_count: ClassVar[int]
    most_count: ClassVar[int]

    def __init__(self, passages: list[str], count: int | None) -> None:
        self.passages, self.count = passages, self.usual_count if count is None else count
        if not 1 <= self.count <= self.most_count:
            raise InvalidInputError(f"A request can ask for 1 to {self.most_count} {self.unit}, and not {self.count}")
        self._requests = [request for passage in passages for request in self._made_from(passage)]
        if not self._requests:
            raise InvalidInputError("The passages have no sentence long enough to ask about")

    async def send(self, target: Target, number: int, timeout: float) -> AsyncIterator[int]:
        template = self._requests[number % len(self._requests)]
        request = type(template)()
        request.CopyFrom(template)
        if hasattr(request, "seed"):
            request.seed = number
        async for answer in target.answers(self.stub, self.method, request, timeout):
            yield self._results(answer)

    def _made_from(self, passage: str) -> Iterator[Any]:
        raise NotImplementedError

    def _results(self, answer: Any) -> int:
        raise NotImplementedError


class Quizzes(Workload):
    unit, stub, method = "items", quiz_pb2_grpc.QuizServiceStub, "StreamQuiz"
    usual_count, most_count = 10, limits.ITEMS

    def _made_from(self, passage: str) -> Iterator[StreamQuizRequest]:
        yield StreamQuizRequest(passage=passage, count=self.count)

    def _results(self, answer: Any) -> int:
        return int(answer.HasField("item"))


class Pairs(Workload):
    unit, stub, method = "pairs", generator_pb2_grpc.GeneratorServiceStub, "GeneratePairs"
    usual_count, most_count = 5, limits.PAIRS

    def _made_from(self, passage: str) -> Iterator[GeneratePairsRequest]:
        for window in windows(passage):
            yield GeneratePairsRequest(paragraph=window.span.of(passage), count=self.count)

    def _results(self, answer: Any) -> int:
        return len(answer.pairs)


class Pools(Workload):
    unit, stub, method = "pools", distractor_pb2_grpc.DistractorServiceStub, "WriteOptions"
    usual_count, most_count = 3, limits.QUESTIONS

    def _made_from(self, passage: str) -> Iterator[WriteOptionsRequest]:
        for paragraph, questions in _questions(passage):
            yield WriteOptionsRequest(paragraph=paragraph, questions=islice(cycle(questions), self.count))

    def _results(self, answer: Any) -> int:
        return len(answer.pools)


class Scores(Workload):
    unit, stub, method = "scores", scorer_pb2_grpc.ScorerServiceStub, "Score"
    usual_count, most_count = 1, 1

    def _made_from(self, passage: str) -> Iterator[ScoreRequest]:
        for paragraph, questions in _questions(passage):
            options = [each.answer for each in islice(cycle(questions), _OPTIONS)]
            yield ScoreRequest(passage=paragraph, question=questions[0].question, options=options)

    def _results(self, answer: Any) -> int:
        return 1


WORKLOADS: dict[str, type[Workload]] = {"gateway": Quizzes, "generator": Pairs, "distractor": Pools, "scorer": Scores}


def _questions(passage: str) -> Iterator[tuple[str, list[AnsweredQuestion]]]:
    """The gateway's paragraphs, with questions made by rule, so that a service can be driven with no generator."""
    for window in windows(passage):
        questions = []
        for sentence in window.sentences:
            words = sentence.of(passage).split()
            start, answer = " ".join(words[:-_ANSWER_WORDS]), " ".join(words[-_ANSWER_WORDS:]).rstrip(".")
            topics = [word for word in re.findall(r"\b[A-Za-z]{5,30}\b", start) if word.lower() not in STOP_WORDS]
            if len(topics) >= 2 and len(answer) <= limits.QUESTION_CHARACTERS:
                question = f"What does the text say about {topics[0]} and {topics[1]}?"
                questions.append(AnsweredQuestion(question=question, answer=answer))
        if questions:
            yield window.span.of(passage), questions
