"""Binding, loading and draining."""

import socket

import grpc
import pytest

from qagplus.settings import LIVENESS
from tests.servers import PATIENCE, until
from tests.serving.calls import PASSAGE, collected, health, plain_channel, start_writing


def test_a_server_is_alive_at_once_and_ready_only_when_loaded_and_warm(start, connect):
    server = start("distractor", held=["load", "warm_up"], threads=3)
    address = server.logged(message="loading")["address"]
    assert server.logged(message="load")["threads"] == 3
    for point in ("load", "warm_up"):
        server.logged(message=point)
        assert health(address, LIVENESS) == "SERVING"
        assert health(address) == health(address, "qagplus.v1.DistractorService") == "NOT_SERVING"
        with plain_channel(address) as channel:
            refused = start_writing(channel)
            assert refused.code() == grpc.StatusCode.UNAVAILABLE
            assert "distractor service is still loading" in refused.details()
        server.release(point)
    client = connect(server.address)
    assert health(address) == health(address, "qagplus.v1.DistractorService") == "SERVING"
    assert client.info().service == "distractor"


def test_sigterm_does_not_wait_for_a_model_to_load(start):
    server = start("distractor", held=["load"])
    server.logged(message="load")
    server.process.terminate()
    assert server.process.wait(PATIENCE) != 0


def is_listening(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


def test_sigterm_turns_new_calls_away_and_finishes_a_running_stream(start, backends, client, connect):
    server = start("gateway", held=["stream"], probe_port=0, **backends)
    events = connect(server.address).stream(PASSAGE, 3)
    first = next(events)
    server.process.terminate()
    probe = server.logged(message="loading")["probe_address"]
    server.logged(message="draining")
    assert (health(probe), health(probe, LIVENESS)) == ("NOT_SERVING", "SERVING")
    until(lambda: not is_listening(server.address))
    server.release("stream")
    assert collected([first, *events]) == client.generate(PASSAGE, 3)
    assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize(("drain_seconds", "signals"), [(0.1, 1), (10 * PATIENCE, 2)])
def test_a_drain_cut_short_ends_calls_with_a_status_that_clients_retry(start, stack, drain_seconds, signals):
    server = start("distractor", held=["step"], drain_seconds=drain_seconds)
    call = start_writing(stack.enter_context(plain_channel(server.address)))
    server.wait_for_depth(1)
    for _ in range(signals):
        server.process.terminate()
        server.logged(message="draining")
    assert call.code() == grpc.StatusCode.UNAVAILABLE
    server.release("step")
    assert server.process.wait(PATIENCE) == (0 if signals == 1 else 130)


@pytest.mark.parametrize(("setting", "taken"), [("port", "address"), ("metrics_port", "metrics_address")])
def test_a_port_that_another_server_has_is_refused(start, distractor, setting, taken):
    address = distractor.logged(message="loading")[taken]
    second = start("distractor", **{setting: address.split(":")[1]})
    assert second.process.wait(PATIENCE) != 0
    assert f"Cannot listen on {address}: is the port in use?" in second.log


def test_servers_listen_on_loopback_by_default(gateway, distractor):
    for server in (gateway, distractor):
        bound = server.logged(message="loading")
        assert {bound[name].split(":")[0] for name in ("address", "metrics_address")} == {"127.0.0.1"}
