"""Runs the steps, and fills in the report as each one ends."""

import asyncio
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from tqdm import tqdm

from qagplus.errors import InvalidInputError, QagError
from qagplus_loadtest.report import ReplicaCount, Report
from qagplus_loadtest.steps import Step, saturation, summarise
from qagplus_loadtest.traffic import MOST_AT_ONCE, Load, Traffic
from qagplus_loadtest.usage import Ledger
from qagplus_loadtest.workloads import Target, Workload

if TYPE_CHECKING:
    from qagplus.cluster import Cluster

_CLUSTER_SECONDS = 5
_MODEL_FIELDS = ("service", "backbone", "adapter", "precision", "device")


def doublings(first: Load, steps: int) -> Iterable[Load]:
    for factor in (2**step for step in range(steps)):
        if first.rate:
            yield replace(first, rate=first.rate * factor)
        elif first.concurrency and first.concurrency * factor <= min(first.requests, MOST_AT_ONCE):
            yield replace(first, concurrency=first.concurrency * factor)


class Runner:
    def __init__(self, target: Target, workload: Workload, cluster: "Cluster | None", report: Report) -> None:
        self._target, self._cluster, self._report = target, cluster, report
        self._send, self._ledger = partial(workload.send, target), Ledger(target.info)

    async def run(self, loads: list[Load], sweep: bool) -> None:
        await self._describe_server()
        print("Warming up with one request", file=sys.stderr)
        # Unmeasured: it loads what a server loads on first use, and its number is one that no step sends.
        async for _ in self._send(loads[0].requests, loads[0].timeout):
            pass
        self._started, self._report.started = time.monotonic(), datetime.now(UTC).isoformat(timespec="seconds")
        await self._count_replicas()
        for load in loads:
            self._report.add(await self._step(load))
            await self._count_replicas()
            if sweep and (reason := saturation(self._report.steps)):
                self._report.note(f"Saturated: {reason}.")
                return
        if sweep:
            self._report.note(f"The sweep reached its last step, {loads[-1].label}, with no sign of saturation.")

    async def _describe_server(self) -> None:
        info, report = await self._target.info(), self._report
        if info.service != report.service:
            raise InvalidInputError(
                f"The server at {self._target.address} is the {info.service}: add --service {info.service} to drive it"
            )
        report.server, report.version = self._target.address, info.version
        report.models = [{name: getattr(model, name) for name in _MODEL_FIELDS} for model in info.models]

    async def _step(self, load: Load) -> Step:
        traffic = Traffic(self._send, load)
        await self._ledger.open()
        started = time.monotonic() - self._started
        async with asyncio.TaskGroup() as tasks:
            beside = (self._ledger.watch(), self._watch_cluster(), _show_progress(load, traffic))
            watchers = [tasks.create_task(each) for each in beside]
            seconds = await traffic.run()
            for watcher in watchers:
                watcher.cancel()
        work = await self._ledger.close()
        return summarise(load, started, seconds, traffic.samples, work, streamed=self._report.service == "gateway")

    async def _watch_cluster(self) -> None:
        while self._cluster:
            await asyncio.sleep(_CLUSTER_SECONDS)
            await self._count_replicas()

    async def _count_replicas(self) -> None:
        if not self._cluster:
            return
        try:
            services = await asyncio.to_thread(self._cluster.status)
        except QagError as error:
            self._report.note(f"Some replica counts are missing. {error}")
        else:
            seconds = time.monotonic() - self._started
            self._report.replica_counts += [
                ReplicaCount(seconds, each.service, each.ready, each.replicas) for each in services
            ]


async def _show_progress(load: Load, traffic: Traffic) -> None:
    with tqdm(desc=load.label, bar_format="{desc}: {n} requests ended [{elapsed}]", leave=False, disable=None) as bar:
        while True:
            await asyncio.sleep(1)
            bar.n = len(traffic.samples)
            bar.refresh()
