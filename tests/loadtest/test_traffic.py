"""Senders that wait on events or block for a known time, so that only lower bounds and counts are asserted."""

import asyncio
import time

import pytest

from qagplus.errors import OverloadedError, UnavailableError
from qagplus_loadtest import traffic
from qagplus_loadtest.traffic import Load, Traffic
from tests.servers import PATIENCE


def drive(send, rate=None, concurrency=None, seconds=PATIENCE, requests=1_000):
    run = Traffic(send, Load(rate, concurrency, seconds, requests, timeout=PATIENCE))
    took = asyncio.run(asyncio.wait_for(run.run(), PATIENCE))
    return sorted(run.samples, key=lambda sample: sample.due), took


async def at_once(number, timeout):
    await asyncio.sleep(0)
    yield 1


def test_arrivals_do_not_wait_for_answers():
    all_arrived = asyncio.Barrier(10)

    async def send(number, timeout):
        await all_arrived.wait()
        yield 1

    samples, _ = drive(send, rate=100, seconds=0.1)
    assert [sample.due for sample in samples] == pytest.approx([number / 100 for number in range(10)])


def test_a_stalled_sender_hides_no_latency_and_extends_no_deadline():
    timeouts = []

    async def send(number, timeout):
        timeouts.append(timeout)
        if number == 0:
            time.sleep(0.3)
        yield 1

    samples, _ = drive(send, rate=100, requests=5)
    assert all(sample.first_result >= 0.3 - sample.due for sample in samples)
    assert all(sample.latency >= sample.first_result for sample in samples)
    assert timeouts[-1] <= PATIENCE - 0.25


def test_a_quick_server_does_not_outrun_the_rate():
    samples, took = drive(at_once, rate=20, requests=2)
    assert len(samples) / took <= 20


@pytest.mark.parametrize("load", [{"concurrency": 3}, {"rate": 10_000}])
def test_requests_at_once_and_in_all_are_bounded(load, monkeypatch):
    monkeypatch.setattr(traffic, "MOST_AT_ONCE", 3)
    three, running, seen = asyncio.Barrier(3), set(), []

    async def send(number, timeout):
        running.add(number)
        seen.append((number, len(running)))
        await three.wait()
        await asyncio.sleep(0.01)
        running.remove(number)
        yield 1

    drive(send, requests=12, **load)
    numbers, counts = zip(*seen, strict=True)
    assert (sorted(numbers), max(counts)) == (list(range(12)), 3)


def test_callers_stop_when_the_time_is_up():
    async def send(number, timeout):
        await asyncio.sleep(0.06)
        yield 1

    samples, _ = drive(send, concurrency=2, seconds=0.1)
    assert 2 <= len(samples) <= 4


def test_a_refused_caller_waits_as_told_but_not_past_the_end():
    async def send(number, timeout):
        yield 0
        raise OverloadedError("Full", retry_after=10 * PATIENCE)

    samples, _ = drive(send, concurrency=1, seconds=0.1)
    assert [(sample.code, sample.first_result) for sample in samples] == [("RESOURCE_EXHAUSTED", None)]


def test_a_broken_stream_is_an_error_that_keeps_its_items():
    async def send(number, timeout):
        yield 0
        await asyncio.sleep(0.05)
        yield 1
        yield 1
        raise UnavailableError("Gone")

    (sample,), _ = drive(send, concurrency=1, requests=1)
    assert (sample.code, sample.results) == ("UNAVAILABLE", 2)
    assert sample.first_result >= 0.045
