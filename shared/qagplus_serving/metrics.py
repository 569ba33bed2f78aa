"""What every server measures: its Prometheus metrics, and the usage that Info reports."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Counter, Gauge, Histogram

from qagplus.v1.info_pb2 import Usage

QUEUE_DEPTH = Gauge("qagplus_queue_depth", "Requests admitted and not yet answered, waiting or running")
BATCH_SIZE = Histogram("qagplus_batch_size", "Sequences or requests that shared a model run", buckets=range(1, 9))
BATCH_TOKENS = Histogram("qagplus_batch_tokens", "Tokens in a model run", buckets=[2**power for power in range(11)])
REQUEST_SECONDS = Histogram(
    "qagplus_request_seconds",
    "Time from a request's arrival to its end",
    ["method", "code"],
    buckets=[0.01, 0.05, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320, 640],
)
ITEMS_ACCEPTED = Counter("qagplus_items_accepted", "Items that the gateway delivered")
ITEMS_REJECTED = Counter("qagplus_items_rejected", "Candidates that the gateway dropped", ["reason"])


class UsageMeter:
    """Clocks that run while any request does. The process's CPU clock leaves out the wait for a shared core."""

    def __init__(self, max_requests: int) -> None:
        self._usage = Usage(replica=uuid.uuid4().hex[:16], max_requests=max_requests)
        self._started = self._wall = time.monotonic()
        self._cpu = time.process_time()
        self.running = 0

    @contextmanager
    def request(self) -> Iterator[None]:
        self._advance()
        self._usage.requests += 1
        self.running += 1
        try:
            yield
        finally:
            self._advance()
            self.running -= 1

    def read(self) -> Usage:
        self._advance()
        usage = Usage(age_seconds=self._wall - self._started)
        usage.MergeFrom(self._usage)
        return usage

    def _advance(self) -> None:
        wall, cpu = time.monotonic(), time.process_time()
        if self.running:
            self._usage.busy_seconds += wall - self._wall
            self._usage.cpu_seconds += cpu - self._cpu
        self._wall, self._cpu = wall, cpu
