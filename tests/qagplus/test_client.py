"""Every test runs with the blocking client and with the async one."""

import asyncio
import inspect
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import grpc
import pytest

from qagplus.client import AsyncClient, Client
from qagplus.errors import DeadlineError, InvalidInputError, QagError, UnavailableError
from qagplus.v1 import quiz_pb2, quiz_pb2_grpc
from tests.servers import PATIENCE
from tests.serving.calls import PASSAGE, collected


def call_blocking(address, options, method, *arguments, **keywords):
    with Client(address, **options) as client:
        result = getattr(client, method)(*arguments, **keywords)
        return list(result) if inspect.isgenerator(result) else result


def call_async(address, options, method, *arguments, **keywords):
    async def run():
        async with AsyncClient(address, **options) as client:
            result = getattr(client, method)(*arguments, **keywords)
            return [event async for event in result] if inspect.isasyncgen(result) else await result

    return asyncio.run(run())


@pytest.fixture(params=[call_blocking, call_async], ids=["blocking", "async"])
def caller(request):
    """`caller(address)` gives a function that calls a client's method by name. A stream comes back as a list."""
    return lambda address, **options: partial(request.param, address, {"timeout": PATIENCE} | options)


@pytest.fixture
def ask(caller, toy_gateway):
    return caller(toy_gateway.address)


def test_a_stream_adds_up_to_the_whole_quiz(ask, client):
    quiz = ask("generate", PASSAGE, 3, difficulty="hard", seed=5)
    assert len(quiz.items) == 3
    assert quiz == collected(ask("stream", PASSAGE, 3, difficulty="hard", seed=5))
    assert quiz == client.generate(PASSAGE, 3, difficulty="hard", seed=5)


def test_items_to_avoid_are_passed_on(ask):
    first = ask("generate", PASSAGE, 2).items
    second = collected(ask("stream", PASSAGE, 2, avoid=iter(first))).items
    assert second == ask("generate", PASSAGE, 2, avoid=first).items
    assert second
    assert not {item.question for item in first} & {item.question for item in second}


def test_score_and_info(ask):
    wrong, right = ask("score", "Bees make honey.", "What do bees make?", ("Bread", "Honey")).probabilities
    assert right > wrong
    assert right + wrong == pytest.approx(1)
    assert ask("info").service == "gateway"


@pytest.mark.parametrize("method", ["generate", "stream"])
@pytest.mark.parametrize(
    "bad",
    [{"passage": " "}, {"passage": "\ud800"}, {"count": 0}, {"count": 2**40}, {"seed": -1}, {"difficulty": "fiendish"}],
    ids=ascii,
)
def test_a_bad_request_for_a_quiz_is_invalid_input(ask, method, bad):
    with pytest.raises(InvalidInputError):
        ask(method, **{"passage": PASSAGE} | bad)


@pytest.mark.parametrize("options", [["Honey"], ["Honey", "\ud800"], "Honey"], ids=ascii)
def test_bad_options_are_invalid_input(ask, options):
    with pytest.raises(InvalidInputError, match="options"):
        ask("score", PASSAGE, "What do bees make?", options)


def test_a_token_that_no_header_can_carry_is_refused_and_not_shown(caller, toy_gateway):
    with pytest.raises(InvalidInputError, match="token") as raised:
        caller(toy_gateway.address, token="open-sesame\n")("info")
    assert "sesame" not in str(raised.value)


def test_the_wrong_services_address_is_explained(caller, toy_models):
    with pytest.raises(QagError, match="another service"):
        caller(toy_models["scorer"].address)("generate", PASSAGE)


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


def test_an_unreachable_server_is_named(caller, closed_port):
    with pytest.raises(UnavailableError, match=closed_port):
        caller(closed_port)("stream", PASSAGE)


def test_a_web_proxy_is_not_used(ask, closed_port, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://{closed_port}")
    monkeypatch.setenv("no_grpc_proxy", "")
    assert ask("info").service == "gateway"


class ScriptedGateway(quiz_pb2_grpc.QuizServiceServicer):
    """Each attempt streams one script: a text is an item's id, a number a pause, and a status the stream's end."""

    def __init__(self, scripts):
        self._scripts, self.timeouts = iter(scripts), []

    def StreamQuiz(self, request, context):
        self.timeouts.append(context.time_remaining())
        for step in next(self._scripts):
            if isinstance(step, grpc.StatusCode):
                context.abort(step, "scripted")
            elif isinstance(step, str):
                yield quiz_pb2.StreamQuizResponse(item={"id": step})
            else:
                time.sleep(step)


@pytest.fixture
def scripted():
    with ExitStack() as stack:

        def start(*scripts):
            gateway, server = ScriptedGateway(scripts), grpc.server(ThreadPoolExecutor(2))
            quiz_pb2_grpc.add_QuizServiceServicer_to_server(gateway, server)
            gateway.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
            server.start()
            stack.callback(server.stop, 0)
            return gateway

        yield start


GONE = grpc.StatusCode.UNAVAILABLE


def test_a_broken_stream_goes_on_where_it_stopped(caller, scripted):
    gateway = scripted([GONE], ["a", "b", GONE], ["a", GONE], ["a", "b", "c"])
    assert [event.item.id for event in caller(gateway.address)("stream", PASSAGE)] == ["a", "b", "c"]


def test_one_deadline_spans_a_streams_attempts(caller, scripted):
    gateway = scripted(["a", 0.6, GONE], ["a"])
    caller(gateway.address, timeout=10)("stream", PASSAGE)
    assert gateway.timeouts[1] < 9.8


@pytest.mark.parametrize(
    ("scripts", "kind", "message"),
    [
        ([["a", GONE], ["z"]], UnavailableError, "different quiz"),
        ([["a", GONE]] * 4, UnavailableError, "not reachable"),
        ([["a", grpc.StatusCode.DEADLINE_EXCEEDED]], DeadlineError, "deadline"),
        ([[grpc.StatusCode.INTERNAL]], QagError, "scripted"),
    ],
)
def test_a_stream_that_cannot_be_mended_fails_without_more_attempts(caller, scripted, scripts, kind, message):
    gateway = scripted(*scripts)
    with pytest.raises(kind, match=message) as raised:
        caller(gateway.address)("stream", PASSAGE)
    assert type(raised.value) is kind
    assert len(gateway.timeouts) == len(scripts)
