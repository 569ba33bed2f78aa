"""A caller who leaves stops the model's steps, two services away."""

import asyncio
import signal

import grpc
import pytest

from qagplus.client import AsyncClient
from qagplus.errors import DeadlineError
from tests.servers import until
from tests.serving.calls import PASSAGE, plain_channel, start_writing
from tests.toys import STEPS


@pytest.fixture
def held(distractor, gateway):
    """Holds the model in a step while the test abandons a quiz, then checks that no other step of it ever runs."""
    with distractor.holding("step"):
        yield
        distractor.wait_for_depth(0)
        gateway.wait_for_depth(0)
        steps = distractor.metric("qagplus_batch_size_sum")
    with plain_channel(distractor.address) as channel:
        assert start_writing(channel).code() == grpc.StatusCode.OK
    assert distractor.metric("qagplus_batch_size_sum") == steps + STEPS


def is_writing(distractor):
    return distractor.metric("qagplus_queue_depth") > 0


def test_closing_a_stream(held, client, distractor):
    events = client.stream(PASSAGE)
    next(events)
    until(lambda: is_writing(distractor))
    events.close()
    until(lambda: not is_writing(distractor))


@pytest.mark.parametrize("streaming", [False, True])
def test_cancelling_a_task(held, gateway, distractor, streaming):
    async def ask(client):
        return [event async for event in client.stream(PASSAGE)] if streaming else await client.generate(PASSAGE)

    async def run():
        async with AsyncClient(gateway.address) as client:
            task = asyncio.create_task(ask(client))
            await asyncio.to_thread(until, lambda: is_writing(distractor))
            task.cancel()
            await asyncio.to_thread(until, lambda: not is_writing(distractor))
            return task.cancelled()

    assert asyncio.run(run())


def test_the_model_server_knows_the_deadline_itself(held, gateway, distractor, connect, pool):
    """The gateway is frozen, so no cancellation can come from it."""
    for seconds in (1.5, 6, 24):
        call = pool.submit(connect(gateway.address, timeout=seconds).generate, PASSAGE)
        until(lambda call=call: is_writing(distractor) or call.done())
        if not call.done():
            break
    gateway.process.send_signal(signal.SIGSTOP)
    try:
        distractor.wait_for_depth(0)
    finally:
        gateway.process.send_signal(signal.SIGCONT)
    with pytest.raises(DeadlineError):
        call.result()
