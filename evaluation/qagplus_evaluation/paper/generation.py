"""Cached calls for pairs, pools and quizzes. A service starts only when something of its is missing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import grpc

from qagplus import limits
from qagplus.channel import CHANNEL_OPTIONS, typed_errors
from qagplus.client import Client, Difficulty
from qagplus.local import child_servers
from qagplus.settings import MODEL_SERVICES, ServerSettings
from qagplus.v1 import common_pb2
from qagplus.v1.common_pb2 import Item, Quiz
from qagplus.v1.distractor_pb2 import AnsweredQuestion, OptionPool, WriteOptionsRequest, WriteOptionsResponse
from qagplus.v1.distractor_pb2_grpc import DistractorServiceStub
from qagplus.v1.generator_pb2 import GeneratePairsRequest, GeneratePairsResponse, Pair
from qagplus.v1.generator_pb2_grpc import GeneratorServiceStub
from qagplus_distractor.recipes.baseline import baseline_pools
from qagplus_distractor.server import SHIPPED_ADAPTER as SHIPPED_WRITER
from qagplus_distractor.server import SHIPPED_CRITIC
from qagplus_evaluation.paper.cache import Cache, identity, opened, seed_of
from qagplus_generator.server import SHIPPED_ADAPTER as SHIPPED_GENERATOR

LEVELS: tuple[Difficulty, ...] = ("easy", "medium", "hard")
PAIRS = 4
"""For a paragraph at a time. The baseline needs four."""
_QUIZ_ITEMS = 4
_MODELS_OF = {"paper": ("paper_model", "vectors"), "verified": ("writer", "critic")}


class Generation:
    def __init__(self, cache: Cache, seed: int, stack: ExitStack) -> None:
        self._cache, self._seed, self._stack = cache, seed, stack
        self._settings = settings = ServerSettings.load()
        self._addresses: dict[str, str] = {}
        self.models = {
            "generator": identity(settings.generator_adapter or SHIPPED_GENERATOR),
            "writer": identity(settings.writer_adapter or SHIPPED_WRITER),
            "critic": identity(settings.critic or SHIPPED_CRITIC),
            **{name: identity(getattr(settings, name)) for name in ("scorer_model", "paper_model", "vectors")},
        }

    def pairs(self, paragraph: str, earlier: Sequence[Pair] = ()) -> list[Pair]:
        seed, avoid = seed_of(self._seed, paragraph, len(earlier)), [pair.span for pair in earlier]
        request = GeneratePairsRequest(paragraph=paragraph, count=PAIRS, seed=seed, avoid=avoid)
        value = self._call("generator", lambda: self._generator.GeneratePairs, request, ["generator"])
        return [pair for pair in GeneratePairsResponse.FromString(value).pairs if _is_whole(pair)]

    def pools(self, paragraph: str, pairs: Sequence[Pair], recipe: str, level: str) -> Sequence[OptionPool]:
        seed = seed_of(self._seed, paragraph)
        if recipe == "baseline" or not pairs:
            return baseline_pools([" ".join(pair.answer.split()) for pair in pairs], seed)
        request = WriteOptionsRequest(
            paragraph=paragraph,
            questions=[AnsweredQuestion(question=pair.question, answer=pair.answer) for pair in pairs],
            difficulty=common_pb2.Difficulty.Value(f"DIFFICULTY_{level.upper()}"),
            seed=seed,
            recipe=common_pb2.Recipe.Value(f"RECIPE_{recipe.upper()}"),
        )
        value = self._call("distractor", lambda: self._distractor.WriteOptions, request, _MODELS_OF[recipe])
        return WriteOptionsResponse.FromString(value).pools

    def quiz(self, text: str, count: int, level: Difficulty) -> Quiz:
        """Verified factual items, written a few at a time so that a larger count keeps most of a smaller one."""

        def make(wanted: int, seed: int) -> bytes:
            made = self._gateway.generate(text, wanted, difficulty=level, seed=seed, avoid=items, types=["factual"])
            return Quiz(items=[item for item in made.items if item.type == "factual"]).SerializeToString()

        items: list[Item] = []
        models = [self.models[name] for name in ("generator", *_MODELS_OF["verified"], "scorer_model")]
        for start in range(0, count, _QUIZ_ITEMS):
            seed, wanted = seed_of(self._seed, text, start), min(_QUIZ_ITEMS, count - start)
            key = ("quiz", models, text, wanted, level, seed, [item.id for item in items])
            items += Quiz.FromString(self._cache.get(key, partial(make, wanted, seed))).items
        return Quiz(items=items)

    def _call(self, service: str, method: Callable[[], Any], request: Any, models: Sequence[str]) -> bytes:
        def make() -> bytes:
            with typed_errors(f"The {service} service"):
                return method()(request).SerializeToString()

        asked = request.SerializeToString(deterministic=True).hex()
        return self._cache.get((service, [self.models[name] for name in models], asked), make)

    @cached_property
    def _generator(self) -> Any:
        return GeneratorServiceStub(self._channel("generator"))

    @cached_property
    def _distractor(self) -> Any:
        return DistractorServiceStub(self._channel("distractor"))

    @cached_property
    def _gateway(self) -> Client:
        addresses: dict[str, Any] = {f"{service}_address": self._address(service) for service in MODEL_SERVICES}
        (address,) = self._stack.enter_context(child_servers(replace(self._settings, **addresses), ["gateway"]))
        return self._stack.enter_context(Client(address))

    def _channel(self, service: str) -> grpc.Channel:
        return self._stack.enter_context(grpc.insecure_channel(self._address(service), CHANNEL_OPTIONS))

    def _address(self, service: str) -> str:
        if service not in self._addresses:
            (self._addresses[service],) = self._stack.enter_context(child_servers(self._settings, [service]))
        return self._addresses[service]


@contextmanager
def generating(folder: Path, seed: int) -> Iterator[Generation]:
    """Leaving stops the services, which frees their memory for the answer models."""
    with opened(folder) as cache, ExitStack() as stack:
        yield Generation(cache, seed, stack)


def _is_whole(pair: Pair) -> bool:
    return all(text.strip() and len(text) <= limits.QUESTION_CHARACTERS for text in (pair.question, pair.answer))
