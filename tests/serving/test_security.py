"""A gateway with TLS, a bearer token and a probe port."""

import subprocess

import grpc
import pytest

from qagplus.errors import UnauthenticatedError, UnavailableError
from qagplus.settings import LIVENESS
from qagplus.v1 import info_pb2, info_pb2_grpc
from tests.servers import PATIENCE, ToyServer
from tests.serving.calls import PASSAGE, collected, health, plain_channel, score

TOKEN = "open-sesame"


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 "
        "-keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return {"tls_cert": folder / "cert.pem", "tls_key": folder / "key.pem"}


@pytest.fixture(scope="module")
def guarded(pem, backends):
    with ToyServer("gateway", token=TOKEN, probe_port=0, **pem, **backends) as server:
        yield server


@pytest.fixture
def trusted(pem):
    return grpc.ssl_channel_credentials(pem["tls_cert"].read_bytes())


def test_the_right_token_over_tls_gets_the_same_quiz(guarded, trusted, connect, client):
    secure = connect(guarded.address, token=TOKEN, credentials=trusted)
    assert secure.generate(PASSAGE, 2) == collected(secure.stream(PASSAGE, 2)) == client.generate(PASSAGE, 2)
    assert TOKEN not in guarded.log


@pytest.mark.parametrize("token", [None, TOKEN[:-1], TOKEN + "s"])
def test_every_call_needs_the_token(guarded, trusted, connect, token):
    client = connect(guarded.address, token=token, credentials=trusted)
    for ask in (client.info, lambda: score(client), lambda: client.generate(PASSAGE), client.stream(PASSAGE).__next__):
        with pytest.raises(UnauthenticatedError, match="bearer token"):
            ask()


def test_neither_plain_text_nor_an_untrusted_certificate_connects(guarded, connect, pool):
    clients = [
        connect(guarded.address, token=TOKEN, credentials=each) for each in (None, grpc.ssl_channel_credentials())
    ]
    for call in [pool.submit(client.info) for client in clients]:
        with pytest.raises(UnavailableError, match="not reachable"):
            call.result()


def test_the_probe_port_has_health_checks_in_plain_text_and_nothing_else(guarded):
    guarded.logged(message="ready")
    probe = guarded.logged(message="loading")["probe_address"]
    assert health(probe) == health(probe, LIVENESS) == "SERVING"
    with plain_channel(probe) as channel:
        call = info_pb2_grpc.InfoServiceStub(channel).Info.future(info_pb2.InfoRequest(), timeout=PATIENCE)
        assert call.code() == grpc.StatusCode.UNIMPLEMENTED


def test_a_gateway_with_a_bad_key_does_not_start(start, pem):
    server = start("gateway", tls_cert=pem["tls_cert"], tls_key=pem["tls_cert"])
    assert server.process.wait(PATIENCE) != 0
    assert "certificate" in server.log.splitlines()[-1]
