"""Many callers at once: shared batches, fairness and overload."""

import asyncio
import resource
import sys
from collections import Counter
from pathlib import Path

import grpc
import pytest

from qagplus.client import AsyncClient
from qagplus.errors import OverloadedError
from qagplus.settings import LIVENESS
from tests.servers import PATIENCE, example, until
from tests.serving.calls import PASSAGE, collected, health, plain_channel, start_writing
from tests.toys import STEPS


def test_callers_share_batches(distractor, stack):
    runs = distractor.metric("qagplus_batch_size_count")
    with distractor.holding("step"):
        calls = [start_writing(stack.enter_context(plain_channel(distractor.address))) for _ in range(4)]
        distractor.wait_for_depth(4)
    assert all(call.result() == calls[0].result() for call in calls)
    # The first to arrive is one step ahead of the others.
    assert distractor.metric("qagplus_batch_size_count") - runs <= STEPS + 1


def test_six_clients_at_once_get_the_same_quizzes_as_each_alone(gateway, distractor, connect, pool):
    passages = [example(name) for name in ("archaeology", "narrative", "business-email")] * 2

    def ask(seed):
        return connect(gateway.address).generate(passages[seed], 5, seed=seed)

    alone = list(map(ask, range(6)))
    with distractor.holding("step"):
        together = pool.map(ask, range(6))
        gateway.wait_for_depth(6)
    assert list(together) == alone
    assert all(quiz.items for quiz in alone)
    assert len({quiz.SerializeToString() for quiz in alone}) == 6


def test_a_long_quiz_does_not_starve_a_short_one(gateway, distractor, client, pool):
    long_text = "\n\n".join(map(example, ["archaeology", "narrative", "business-email", "accents-abbreviations"]))
    seen = len(gateway.records(code="OK"))
    with distractor.holding("step"):
        long = pool.submit(collected, client.stream(long_text, 60))
        until(lambda: distractor.metric("qagplus_queue_depth"))
        short = pool.submit(client.generate, PASSAGE, 1)
        gateway.wait_for_depth(2)
    assert len(short.result().items) == 1 < len(long.result().items)
    assert [entry["method"] for entry in gateway.records(code="OK")[seen:]] == ["GenerateQuiz", "StreamQuiz"]


def test_a_full_model_server_makes_an_admitted_quiz_wait_not_fail(start, backends, client, connect, pool, stack):
    narrow = start("distractor", held=["step"], max_requests=1)
    gateway = start("gateway", **backends | {"distractor_address": narrow.address})
    occupant = start_writing(stack.enter_context(plain_channel(narrow.address)))
    narrow.wait_for_depth(1)
    quiz = pool.submit(connect(gateway.address).generate, PASSAGE, 1)
    narrow.logged(code="RESOURCE_EXHAUSTED")
    assert health(narrow.address) == "SERVING"
    narrow.release("step")
    assert occupant.code() == grpc.StatusCode.OK
    assert quiz.result() == client.generate(PASSAGE, 1)


def resident_megabytes(server):
    pages = Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]
    return int(pages) * resource.getpagesize() / 2**20


@pytest.mark.skipif(sys.platform != "linux", reason="reads memory from /proc")
def test_ten_times_the_load_gives_refusals_steady_memory_and_full_recovery(start, backends, distractor, client):
    """In each round, ten requests arrive for every one that the gateway can finish."""
    places, rounds = 4, 12
    gateway = start("gateway", max_requests=places, **backends)
    # Blank lines give the refused requests bulk, so that keeping them would show: 170 MB in all.
    bulky, expected = PASSAGE + "\n" * 400_000, client.generate(PASSAGE, 1)

    async def one_round(client):
        with distractor.holding("step"):
            admitted = asyncio.gather(*(client.generate(PASSAGE, 1) for _ in range(places)))
            await asyncio.to_thread(gateway.wait_for_depth, places)
            refused = asyncio.gather(*(client.generate(bulky, 1) for _ in range(9 * places)), return_exceptions=True)
            for name in ("", LIVENESS):
                assert await asyncio.to_thread(health, gateway.address, name) == "SERVING"
            assert (await client.info()).service == "gateway"
            assert all(isinstance(error, OverloadedError) and 0 < error.retry_after <= 30 for error in await refused)
            assert gateway.metric("qagplus_queue_depth") == places
        assert await admitted == [expected] * places
        return resident_megabytes(gateway)

    async def run():
        async with AsyncClient(gateway.address, timeout=PATIENCE) as client:
            return [await one_round(client) for _ in range(rounds)]

    memory = asyncio.run(run())
    assert memory[-1] - max(memory[:3]) < 80
    assert gateway.metric("qagplus_queue_depth") == distractor.metric("qagplus_queue_depth") == 0
    # One line a request: a refusal is never retried unasked.
    codes = Counter(entry["code"] for entry in gateway.records(method="GenerateQuiz"))
    assert codes == {"OK": places * rounds, "RESOURCE_EXHAUSTED": 9 * places * rounds}
