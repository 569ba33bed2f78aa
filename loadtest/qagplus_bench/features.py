"""Each item type and recipe, through each interface."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.json_format import MessageToDict

from qagplus.client import quiz_request
from qagplus.v1.quiz_pb2 import GenerateQuizRequest
from qagplus.v1.quiz_pb2_grpc import QuizServiceStub
from qagplus_bench.running import Servers, fresh_servers, long_text, run, seconds
from qagplus_gateway.item_types import ITEM_TYPES
from qagplus_loadtest.tables import Table

_FEATURES: dict[str, dict[str, Any]] = {name: {"types": [name]} for name in ITEM_TYPES}
_FEATURES |= {f"{name} recipe": {"recipe": name} for name in ("paper", "baseline")}
_INTERFACES = ("Command", "gRPC", "Client", "Page")
_LONG_WORDS, _BOOK_WORDS = 7_000, 70_000


def tables(passages: list[str], folder: Path) -> Iterator[Table]:
    run("prepare", "distractor", "--recipe", "paper")
    with fresh_servers() as servers:
        rows = [["Feature", "One item", *(f"Again: {name}" for name in _INTERFACES), "Ten, from 7,000 words", "First"]]
        for seed, (name, choices) in enumerate(_FEATURES.items()):
            passage = passages[seed % len(passages)]
            one = servers.quiz(passage, 1, **choices)
            again = [f"{seconds(call):.1f}" for call in _calls(servers, folder, passage, 1, choices)]
            ten = servers.quiz(long_text(passages, _LONG_WORDS), seed=seed, **choices)
            rows.append([name, f"{one.seconds:.1f}", *again, f"{ten.seconds:.1f}", f"{ten.first_item:.1f}"])
            print(*rows[-1], sep=" | ", file=sys.stderr)
        book = _calls(servers, folder, long_text(passages, _BOOK_WORDS), 10, _FEATURES["grammar"])
        rows.append(["Ten grammar, from 70,000 words", "", *(f"{seconds(call):.1f}" for call in book), "", ""])
    yield Table("Types and recipes, in seconds", rows)


def _calls(servers: Servers, folder: Path, passage: str, count: int, choices: dict[str, Any]) -> list[Callable]:
    """The same request through each of the interfaces."""
    request = quiz_request(GenerateQuizRequest, passage, count, "medium", 0, (), **choices)
    (folder / "passage.txt").write_text(passage, encoding="utf-8")
    flags = [f"--{name}={','.join(value) if name == 'types' else value}" for name, value in choices.items()]

    def stub() -> None:
        with grpc.insecure_channel(servers.address) as channel:
            QuizServiceStub(channel).GenerateQuiz(request)

    return [
        partial(run, "generate", folder / "passage.txt", f"-n{count}", "--server", servers.address, *flags),
        stub,
        partial(servers.client.generate, passage, count, **choices),
        partial(servers.post, "quiz", json.dumps(MessageToDict(request)).encode()),
    ]
