"""From the command's options to its reports. All that can be refused is refused before any load is sent."""

import argparse
import asyncio
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import grpc

from qagplus.channel import CHANNEL_OPTIONS
from qagplus.cli.connection import server_access
from qagplus.cli.generate import read_passage
from qagplus.errors import InvalidInputError, QagError
from qagplus.files import replacing
from qagplus.local import child_servers, local_servers
from qagplus.settings import ServerSettings, check_token
from qagplus_loadtest.report import Report
from qagplus_loadtest.runner import Runner, doublings
from qagplus_loadtest.sizing import shares
from qagplus_loadtest.tables import as_text
from qagplus_loadtest.traffic import MOST_AT_ONCE, Load
from qagplus_loadtest.workloads import WORKLOADS, Target, Workload, sample_passages

if TYPE_CHECKING:
    from qagplus.cluster import Cluster

_BOUNDS = {
    "rate": (0.0001, 10_000),
    "concurrency": (1, MOST_AT_ONCE),
    "sweep": (2, 12),
    "seconds": (0.01, 86_400),
    "requests": (1, 100_000),
    "timeout": (0.01, 86_400),
    "target": (0.0001, 1_000_000),
    "replica_cores": (1, 1_024),
}


def run(options: argparse.Namespace) -> int:
    loads = _loads(options)
    writers = {path: _writer(path, options.files) for path in options.output}
    passages = list(map(_passage, options.files)) or sample_passages()
    workload = WORKLOADS[options.service](passages, options.count)
    cluster = _cluster(options)
    words = sum(len(passage.split()) for passage in passages)
    report, status = Report(options.service, workload.unit, workload.count, len(passages), words, options.target), 0
    try:
        with _address(options) as address:
            asyncio.run(_drive(address, options, workload, cluster, loads, report))
    except KeyboardInterrupt:
        if not report.steps:
            raise
        report.note("Interrupted: the step that was running is left out.")
        status = 130
    report.shares = shares(report.steps, options.target, options.replica_cores)
    try:
        for path, write in writers.items():
            with replacing(path) as scratch:
                scratch.write_text(write(report), encoding="utf-8")
            print(f"Wrote {path}", file=sys.stderr)
    finally:
        print(report.as_json() if options.format == "json" else as_text(report), end="", flush=True)
    if not status and not any(step.results for step in report.steps):
        raise QagError(f"No request gave any {report.unit}")
    return status


def _loads(options: argparse.Namespace) -> list[Load]:
    for name, (least, most) in _BOUNDS.items():
        if (value := getattr(options, name)) is not None and not least <= value <= most:
            raise InvalidInputError(f"--{name.replace('_', '-')} must be from {least:,} to {most:,}, and is {value}")
    concurrency = None if options.rate else options.concurrency or 1
    if concurrency and concurrency > options.requests:
        raise InvalidInputError("--requests must be at least --concurrency")
    first = Load(options.rate, concurrency, options.seconds, options.requests, options.timeout)
    return list(doublings(first, options.sweep or 1))


def _writer(path: Path, sources: list[str]) -> Callable[[Report], str]:
    if path.suffix.lower() not in (".json", ".html"):
        raise InvalidInputError(f"The name of a report must end in .json or .html, and is {path}")
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InvalidInputError(f"Cannot write {path}: it must be a file in a folder that exists and can be written to")
    if path.exists() and any(Path(source).exists() and path.samefile(source) for source in sources):
        raise InvalidInputError(f"{path} is an input; choose another name for the report")
    if path.suffix.lower() == ".json":
        return Report.as_json
    from qagplus_loadtest.page import as_html

    return as_html


def _passage(source: str) -> str:
    try:
        return read_passage(source)
    except InvalidInputError as error:
        raise InvalidInputError(f"{source}: {error}") from error


def _cluster(options: argparse.Namespace) -> "Cluster | None":
    """Only when named: a kubeconfig that happens to be on the machine may be another cluster's."""
    if not options.kubeconfig:
        if options.namespace or options.context:
            raise InvalidInputError("--namespace and --context need --kubeconfig")
        return None
    if not options.server:
        raise InvalidInputError("--kubeconfig needs --server, the address of the service in that cluster")
    from qagplus.cluster import Cluster

    cluster = Cluster(options.namespace or "qagplus", options.kubeconfig, options.context)
    cluster.status()
    return cluster


@contextmanager
def _address(options: argparse.Namespace) -> Iterator[str]:
    if options.server:
        yield options.server
    elif options.service == "gateway":
        with local_servers(ServerSettings.load(device=options.device)) as address:
            yield address
    else:
        with child_servers(ServerSettings.load(device=options.device), [options.service]) as (address,):
            yield address


async def _drive(
    address: str,
    options: argparse.Namespace,
    workload: Workload,
    cluster: "Cluster | None",
    loads: list[Load],
    report: Report,
) -> None:
    token, credentials = server_access(options) if options.server else ("", None)
    if token:
        check_token(token)
    if credentials:
        channel = grpc.aio.secure_channel(address, credentials, CHANNEL_OPTIONS)
    else:
        channel = grpc.aio.insecure_channel(address, CHANNEL_OPTIONS)
    async with channel:
        await Runner(Target(address, channel, token), workload, cluster, report).run(loads, bool(options.sweep))
