"""What any gRPC client sees: reflection, Info, statuses, sizes and pings."""

import asyncio
from importlib.metadata import version

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from grpc_status import rpc_status

from qagplus import limits
from qagplus.channel import CHANNEL_OPTIONS
from qagplus.errors import InvalidInputError
from qagplus.settings import MODEL_SERVICES
from qagplus.v1 import quiz_pb2, quiz_pb2_grpc
from qagplus_serving.server import SERVER_OPTIONS
from tests.servers import PATIENCE
from tests.serving.calls import PASSAGE, plain_channel, score

OWN_SERVICES = {
    "gateway": ["Quiz", "Scorer"],
    "generator": ["Generator"],
    "distractor": ["Distractor"],
    "scorer": ["Scorer"],
}


@pytest.fixture(params=OWN_SERVICES)
def server(request, toy_models, gateway):
    return request.param, (toy_models | {"gateway": gateway})[request.param].address


def test_reflection_describes_each_servers_services(server):
    name, address = server
    own = {f"qagplus.v1.{each}Service" for each in (*OWN_SERVICES[name], "Info")}
    with plain_channel(address) as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        listed = set(database.get_services())
        assert listed == own | {"grpc.health.v1.Health", "grpc.reflection.v1alpha.ServerReflection"}
        assert all(database.FindFileContainingSymbol(service).service[0].method for service in own)


def test_info_names_the_server_its_models_and_its_limits(server, connect):
    name, address = server
    info = connect(address).info()
    assert (info.service, info.version) == (name, version("qagplus"))
    behind = MODEL_SERVICES if name == "gateway" else [name]
    assert [(model.service, model.backbone) for model in info.models] == [(each, f"toy-{each}") for each in behind]
    assert {"passage_characters", "paragraph_characters"} & set(info.limits)


def test_an_error_has_a_stable_reason(gateway):
    with plain_channel(gateway.address) as channel, pytest.raises(grpc.RpcError) as raised:
        quiz_pb2_grpc.QuizServiceStub(channel).GenerateQuiz(quiz_pb2.GenerateQuizRequest(passage=PASSAGE, count=0))
    info = error_details_pb2.ErrorInfo()
    assert rpc_status.from_call(raised.value).details[0].Unpack(info)
    assert (raised.value.code(), info.reason) == (grpc.StatusCode.INVALID_ARGUMENT, "INVALID_INPUT")


def test_bytes_that_are_no_request_are_refused_as_invalid(gateway, client):
    with plain_channel(gateway.address) as channel, pytest.raises(grpc.RpcError) as raised:
        channel.unary_unary("/qagplus.v1.QuizService/GenerateQuiz")(b"\x0a\x04caf\xe9", timeout=PATIENCE)
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert score(client)


def test_a_message_over_grpcs_own_limit_arrives_and_is_not_echoed(client):
    with pytest.raises(InvalidInputError, match=f"{limits.PASSAGE_CHARACTERS:,}") as raised:
        client.generate("Marmalade sets. " * (6 * 2**16))
    assert "Marmalade" not in str(raised.value)


def test_a_message_over_our_limit_is_not_taken_for_overload(client):
    passage = "x" * limits.MESSAGE_BYTES
    for ask in (client.generate, lambda passage: next(client.stream(passage))):
        with pytest.raises(InvalidInputError, match=f"{limits.MESSAGE_BYTES:,} bytes"):
            ask(passage)
    assert score(client)


def test_a_long_quiet_call_outlasts_keepalive_pings_and_its_connections_age():
    """With our options, but times a hundredth as long. The control shows that gRPC's default would end the call."""

    def hastened(options, *names):
        return [(name, value // 100 if name.endswith(names) else value) for name, value in options]

    async def outcome(options, wait):
        async def answer(request, context):
            await asyncio.sleep(wait)
            return b""

        server = grpc.aio.server(options=options)
        handlers = {"Wait": grpc.unary_unary_rpc_method_handler(answer)}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Quiet", handlers)])
        address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        await server.start()
        async with grpc.aio.insecure_channel(address, hastened(CHANNEL_OPTIONS, "keepalive_time_ms")) as channel:
            code = await channel.unary_unary("/Quiet/Wait")(b"", timeout=PATIENCE, wait_for_ready=True).code()
        await server.stop(0)
        return code

    async def run():
        ours = hastened(SERVER_OPTIONS, "without_data_ms", "age_ms")
        return await asyncio.gather(outcome(ours, 2), outcome([], PATIENCE))

    assert asyncio.run(run()) == [grpc.StatusCode.OK, grpc.StatusCode.UNAVAILABLE]
