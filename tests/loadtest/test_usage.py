"""The servers' clocks, and adding them up over replicas that come and go."""

import asyncio
import random
import time
from itertools import count

import pytest

from qagplus.errors import UnavailableError
from qagplus.v1.info_pb2 import InfoResponse, Model, Usage
from qagplus_loadtest import usage
from qagplus_loadtest.usage import Ledger
from qagplus_serving.metrics import UsageMeter


def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def test_the_meter_counts_neither_idle_cpu_nor_waiting_nor_overlaps():
    meter = UsageMeter(8)
    burn(0.05)
    assert meter.read().cpu_seconds == meter.read().busy_seconds == 0
    before = time.process_time()
    with meter.request(), meter.request():
        burn(0.05)
        time.sleep(0.1)
    read = meter.read()
    assert 0.05 <= read.cpu_seconds <= time.process_time() - before
    assert read.busy_seconds >= 0.1 and read.requests == 2


class Deployment:
    """Answers Info from replicas drawn at random, as when other callers take turns too."""

    def __init__(self, scorers, device="cpu"):
        self._names, self._chooser, self._device = count(), random.Random(0), device
        self.gateways, self.scorers = [self.replica(), self.replica()], [self.replica() for _ in range(scorers)]

    def replica(self, age_seconds=9_000):
        name = str(next(self._names))
        return Usage(replica=name, age_seconds=age_seconds, requests=50, cpu_seconds=700, busy_seconds=900)

    async def info(self):
        if not self.scorers:
            raise UnavailableError("The scorer service is down")
        model = Model(service="scorer", device=self._device, cores=2, usage=self._chooser.choice(self.scorers))
        return InfoResponse(service="gateway", usage=self._chooser.choice(self.gateways), models=[model])

    def work(self):
        for replica in self.gateways + self.scorers:
            replica.cpu_seconds += 3
            replica.busy_seconds += 5

    def measure(self, *steps):
        async def run():
            ledger = Ledger(self.info)
            for during in steps:
                await ledger.open()
                self.work()
                during()
                works = await ledger.close()
            return {name: (work.replicas, work.seconds, work.complete) for name, work in works.items()}

        return asyncio.run(run())


@pytest.fixture(autouse=True)
def no_wait_for_the_missing(monkeypatch):
    monkeypatch.setattr(usage, "_RECONNECT_SECONDS", 0)


@pytest.mark.parametrize(("device", "seconds"), [("cpu", 36), ("cuda", 60)])
def test_every_replica_counts_and_no_earlier_work_does(device, seconds):
    works = Deployment(12, device).measure(lambda: None, lambda: None)
    assert works == {"gateway": (2, 6, True), "scorer": (12, seconds, True)}


@pytest.mark.parametrize(("age", "expected"), [(0, (2, 703, True)), (9_000, (2, 3, False))])
def test_a_replica_that_turns_up_counts_whole_only_if_it_is_new(age, expected):
    deployment = Deployment(1)
    assert deployment.measure(lambda: deployment.scorers.append(deployment.replica(age)))["scorer"] == expected


def test_a_replica_that_leaves_spoils_only_its_own_step():
    deployment = Deployment(3)
    assert deployment.measure(deployment.scorers.pop)["scorer"] == (3, 6, False)
    assert deployment.measure(deployment.scorers.pop, lambda: None)["scorer"] == (1, 3, True)
    assert deployment.measure(deployment.scorers.pop)["scorer"] == (1, 0, False)


def test_a_server_without_counters_gives_no_shares():
    deployment = Deployment(1)
    deployment.scorers = [Usage()]
    assert deployment.measure(lambda: None) == {}
