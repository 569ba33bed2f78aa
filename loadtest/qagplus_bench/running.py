"""Runs and times the product as a user would."""

import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil

from qagplus.client import Client, add_event
from qagplus.v1.common_pb2 import Quiz

COMMAND = [sys.executable, "-m", "qagplus"]


@dataclass(frozen=True)
class Made:
    items: int
    seconds: float
    first_item: float = 0.0
    quiz: Quiz = field(default_factory=Quiz)


@dataclass(frozen=True)
class Servers:
    address: str
    page: str
    client: Client
    process: psutil.Process
    start_seconds: float

    def quiz(self, passage: str, count: int = 10, **choices: Any) -> Made:
        started, quiz, first = time.perf_counter(), Quiz(), float("nan")
        for event in self.client.stream(passage, count, **choices):
            add_event(quiz, event)
            if event.HasField("item") and len(quiz.items) == 1:
                first = time.perf_counter() - started
        return Made(len(quiz.items), time.perf_counter() - started, first, quiz)

    def post(self, path: str, body: bytes) -> bytes:
        """One of the page's calls."""
        with build_opener(ProxyHandler({})).open(f"{self.page.rstrip('/')}/api/{path}", body) as response:
            return response.read()

    def cpu_seconds(self) -> Counter[str]:
        processes = {child.cmdline()[-1]: child for child in self.process.children()} | {"gateway": self.process}
        return Counter({name: sum(process.cpu_times()[:2]) for name, process in processes.items()})

    def peak_gigabytes(self) -> float:
        """The sum of each process's highest resident memory."""
        processes = [self.process, *self.process.children()]
        reports = "".join(Path(f"/proc/{each.pid}/status").read_text() for each in processes)
        return sum(map(int, re.findall(r"VmHWM:\s+(\d+)", reports))) * 1024 / 1e9


@contextmanager
def fresh_servers() -> Iterator[Servers]:
    """`qagplus serve`, warmed up on a text that no benchmark uses, so that no paragraph of theirs is remembered."""
    run("prepare")
    command = [*COMMAND, "serve", "--port", "0", "--http-port", "0", "--log-level", "error"]
    started = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            line = process.stderr.readline()
            if not (ready := re.search(r"gRPC: (\S+)  Page: (\S+)", line)):
                raise RuntimeError(f"The servers did not start: {line}")
            with Client(ready[1]) as client:
                servers = Servers(
                    ready[1], ready[2], client, psutil.Process(process.pid), time.perf_counter() - started
                )
                servers.quiz(Path("examples/archaeology.txt").read_text(encoding="utf-8"), 4)
                yield servers
        finally:
            process.terminate()


def run(*arguments: str | Path) -> None:
    subprocess.run([*COMMAND, *arguments], check=True, capture_output=True)


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def long_text(passages: list[str], words: int) -> str:
    """The passages one after another, over again if need be, to at least so many words."""
    found: list[str] = []
    while words > 0:
        found.append(passages[len(found) % len(passages)])
        words -= len(found[-1].split())
    return "\n\n".join(found)
