"""The Prometheus metrics of every server."""

from prometheus_client import Counter, Gauge, Histogram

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
