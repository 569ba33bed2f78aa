"""Replicas that die, restart and appear. As behind a headless Service, they share a port and a DNS name."""

import socket
import sys
import threading
import time
from contextlib import contextmanager

import pytest

from qagplus.errors import UnavailableError
from qagplus.settings import MODEL_SERVICES
from tests.servers import PATIENCE, until
from tests.serving.calls import PASSAGE, collected, score
from tests.serving.dns import ToyDns

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs more loopback addresses than 127.0.0.1")


class Deployment:
    def __init__(self, start, dns):
        self._start, self._dns, self._hosts = start, dns, (f"127.0.0.{number}" for number in range(2, 255))
        with socket.create_server(("127.0.0.2", 0)) as free:
            self._port = free.getsockname()[1]
        self.target = dns.target(self._port)

    def add(self, service, replicas=1, **settings):
        """Returns the new replicas once they are ready and in DNS."""
        added = [self._start(service, host=next(self._hosts), port=self._port, **settings) for _ in range(replicas)]
        self._dns.hosts = self._dns.hosts + [server.address.split(":")[0] for server in added]
        return added

    def unlist(self, server):
        self._dns.hosts = [host for host in self._dns.hosts if host != server.address.split(":")[0]]


@pytest.fixture
def dns(stack):
    return stack.enter_context(ToyDns())


@pytest.fixture
def deployment(start, dns):
    return Deployment(start, dns)


def answered(server):
    return len(server.records(code="OK"))


def test_killing_a_model_replica_in_mid_request_loses_nothing(deployment, start, backends, connect, client, pool):
    gateway = start("gateway", **backends | {"distractor_address": deployment.target})
    replicas = deployment.add("distractor", 2, held=["step"])
    quizzes = [pool.submit(connect(gateway.address).generate, PASSAGE, 3, seed=seed) for seed in range(3)]
    victim = until(lambda: next((each for each in replicas if each.metric("qagplus_queue_depth")), None))
    victim.process.kill()
    victim.process.wait()
    for replica in replicas:
        replica.release("step")
    assert [quiz.result() for quiz in quizzes] == [client.generate(PASSAGE, 3, seed=seed) for seed in range(3)]


def test_killing_a_gateway_replica_in_mid_stream_loses_and_repeats_nothing(deployment, backends, connect, client):
    replicas = deployment.add("gateway", 2, held=["stream"], **backends)
    events, before = connect(deployment.target).stream(PASSAGE, 4), []
    while not (before and before[-1].HasField("item")):
        before.append(next(events))
    survivor, victim = sorted(replicas, key=lambda each: each.metric("qagplus_queue_depth"))
    victim.process.kill()
    survivor.release("stream")
    assert [*before, *events] == list(client.stream(PASSAGE, 4))
    assert survivor.logged(method="StreamQuiz")["code"] == "OK"


@contextmanager
def load(pool, callers, ask, expected):
    """Callers who ask again as soon as they are answered. Any failure fails the test."""
    stop, give_up = threading.Event(), time.monotonic() + PATIENCE

    def call_repeatedly():
        for _ in range(20_000):
            assert ask() == expected
            if stop.is_set() or time.monotonic() > give_up:
                return

    running = [pool.submit(call_repeatedly) for _ in range(callers)]
    try:
        yield
    finally:
        stop.set()
        for caller in running:
            caller.result()


def roll(deployment, old, service, **settings):
    """Replaces each replica in turn, and ends when the new ones alone have answered."""
    until(lambda: all(map(answered, old)))
    new = []
    for server in old:
        new += deployment.add(service, **settings)
        deployment.unlist(server)
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
    until(lambda: all(map(answered, new)))


def test_a_rolling_restart_of_a_model_service_under_load_fails_no_request(deployment, start, backends, connect, pool):
    gateway = start("gateway", **backends | {"scorer_address": deployment.target})
    old, client = deployment.add("scorer", 2), connect(gateway.address)
    with load(pool, 6, lambda: client.generate(PASSAGE, 2), client.generate(PASSAGE, 2)):
        roll(deployment, old, "scorer")


def test_a_rolling_restart_of_the_gateway_under_load_fails_no_request(deployment, backends, connect, pool):
    """Many quick calls, so that some are on their way at the moment a replica stops."""
    settings = backends | {"max_requests": 64}
    old, client = deployment.add("gateway", 2, **settings), connect(deployment.target)
    quiz = client.generate(PASSAGE, 2)
    with (
        load(pool, 24, lambda: score(client), score(client)),
        load(pool, 2, lambda: collected(client.stream(PASSAGE, 2)), quiz),
    ):
        roll(deployment, old, "gateway", **settings)


def test_a_new_replica_gets_traffic_once_it_is_ready(deployment, dns, start, backends, connect):
    gateway = start("gateway", **backends | {"scorer_address": deployment.target})
    (first,) = deployment.add("scorer")
    loading = start("scorer", held=["load"], host="127.0.0.200", port=first.address.split(":")[1])
    loading.logged(message="load")
    dns.hosts = [*dns.hosts, "127.0.0.200"]
    client = connect(gateway.address)
    assert all(score(client) for _ in range(10))
    assert not loading.records(message="request")

    # Nothing fails, so only the retiring of connections makes the gateway look the name up again.
    loading.release("load")
    replicas = [first, loading, *deployment.add("scorer")]
    until(lambda: score(client) and all(map(answered, replicas)))
    before = list(map(answered, replicas))
    assert all(score(client) for _ in range(60))
    assert all(answered(replica) - earlier >= 6 for replica, earlier in zip(replicas, before, strict=True))


def test_a_service_that_had_no_name_is_found_when_it_is_back(deployment, dns, start, backends, connect):
    client = connect(start("gateway", **backends | {"scorer_address": deployment.target}).address)
    deployment.add("scorer")
    hosts, dns.hosts = dns.hosts, []
    # gRPC alone would make its next look-ups after 1, 2.6 and 5.2 seconds, and ever more rarely.
    for _ in range(3):
        lookups = dns.lookups
        with pytest.raises(UnavailableError, match="scorer"):
            score(client)
        assert dns.lookups > lookups
        time.sleep(1.1)
    dns.hosts = hosts
    assert score(client)


def test_with_a_service_down_the_error_names_it_and_no_item_comes(start, backends, connect, pool, stack):
    refusing, silent = (stack.enter_context(socket.socket()) for _ in range(2))
    for each in (refusing, silent):
        each.bind(("127.0.0.1", 0))
    silent.listen()
    down = dict(zip(MODEL_SERVICES, (refusing, silent, refusing), strict=True))
    gateways = {
        service: start("gateway", **backends | {f"{service}_address": "{}:{}".format(*peer.getsockname())})
        for service, peer in down.items()
    }
    calls = {}
    for service, gateway in gateways.items():
        client = connect(gateway.address)
        calls[service] = [pool.submit(client.generate, PASSAGE), pool.submit(next, client.stream(PASSAGE))]
    for service, gateway in gateways.items():
        for call in calls[service]:
            with pytest.raises(UnavailableError, match=f"The {service} service is not reachable"):
                call.result()
        # The gateway has retried already, so the client does not.
        assert len(gateway.records(code="UNAVAILABLE")) == 2


def test_a_scorer_that_dies_in_mid_quiz_lets_no_unchecked_item_through(start, backends, distractor, connect):
    scorer = start("scorer")
    gateway = start("gateway", **backends | {"scorer_address": scorer.address})
    with distractor.holding("step"):
        events = connect(gateway.address).stream(PASSAGE)
        received = [next(events)]
        scorer.process.kill()
        scorer.process.wait()
    with pytest.raises(UnavailableError, match="The scorer service is not reachable"):
        received.extend(events)
    assert not collected(received).items
    assert len(gateway.records(method="StreamQuiz")) == 1
