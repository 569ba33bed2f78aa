import asyncio
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qagplus_serving.batching import Batcher


class Model:
    """Doubles its input, and remembers each batch."""

    def __init__(self):
        self.batches = []

    def __call__(self, batch):
        self.batches.append(batch)
        return [work * 2 for work in batch]


@given(st.lists(st.integers(1, 14), max_size=20))
def test_batches_are_full_and_capped_and_each_caller_gets_its_own_result(sizes):
    model = Model()
    batcher = Batcher(model, max_entries=4, max_tokens=10)

    async def run():
        return await asyncio.gather(*(batcher.submit(size, size) for size in sizes))

    assert asyncio.run(run()) == [size * 2 for size in sizes]
    assert [size for batch in model.batches for size in batch] == sizes
    assert all(len(batch) == 1 or (len(batch) <= 4 and sum(batch) <= 10) for batch in model.batches)
    for batch, following in zip(model.batches, model.batches[1:], strict=False):
        assert len(batch) == 4 or sum(batch) + following[0] > 10


async def decode(batcher, name, steps, tokens):
    for _ in range(steps):
        await batcher.submit(name, tokens)


def test_decoders_stay_in_one_batch_from_step_to_step():
    model = Model()
    batcher = Batcher(model, 8, 10)

    async def run():
        await asyncio.gather(*(decode(batcher, name, 5, 1) for name in "abc"))

    asyncio.run(run())
    assert model.batches == [list("abc")] * 5


def test_a_long_request_takes_turns_with_a_short_one_even_if_it_fills_every_batch():
    model = Model()
    batcher = Batcher(model, 8, 10)

    async def run():
        await asyncio.gather(decode(batcher, "long", 50, 10), decode(batcher, "short", 2, 1))

    asyncio.run(run())
    assert model.batches[:4] == [["long"], ["short"]] * 2


def test_abandoned_work_is_skipped_and_harms_no_other():
    model, started, proceed = Model(), threading.Event(), threading.Event()
    batcher = Batcher(lambda batch: started.set() or (proceed.wait() and model(batch)), 2, 10)

    async def run():
        tasks = [asyncio.create_task(batcher.submit(work, 1)) for work in (1, 2, 3, 4)]
        await asyncio.to_thread(started.wait)
        running, _, waiting, _ = tasks
        running.cancel()
        waiting.cancel()
        proceed.set()
        return await asyncio.gather(tasks[1], tasks[3])

    assert asyncio.run(run()) == [4, 8]
    assert model.batches == [[1, 2], [4]]


@pytest.mark.parametrize("fault", [lambda batch: [int("no")], lambda batch: batch[1:]], ids=["error", "lost result"])
def test_a_failed_run_fails_its_own_callers_only(fault):
    batcher = Batcher(lambda batch: fault(batch) if 1 in batch else batch, 2, 10)

    async def run():
        return await asyncio.gather(*(batcher.submit(work, 1) for work in (1, 2, 3)), return_exceptions=True)

    first, second, third = asyncio.run(run())
    assert (type(first), type(second), third) == (ValueError, ValueError, 3)
