"""The figures of one step, and when a sweep has gone far enough."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from qagplus_loadtest.traffic import Load, Sample
from qagplus_loadtest.usage import Work

_LEAST_GAIN = 1.1
_MOST_FAILED = 0.01


@dataclass(frozen=True)
class Spread:
    """Seconds. A percentile is a time that was observed: the nearest rank, with no interpolation."""

    mean: float
    p50: float
    p95: float
    p99: float


@dataclass(frozen=True)
class Step:
    load: Load
    started: float
    seconds: float
    requests: int
    errors: dict[str, int]
    results: int
    results_per_second: float
    latency: Spread | None
    first_item: Spread | None
    longest_send_delay: float
    work: dict[str, Work]

    @property
    def failed(self) -> int:
        return sum(self.errors.values())


def summarise(
    load: Load, started: float, seconds: float, samples: list[Sample], work: dict[str, Work], streamed: bool
) -> Step:
    """Failures stay out of the latencies, which quick refusals would flatter."""
    answered = [sample for sample in samples if sample.code == "OK"]
    results = sum(sample.results for sample in samples)
    return Step(
        load=load,
        started=started,
        seconds=seconds,
        requests=len(samples),
        errors=dict(Counter(sample.code for sample in samples if sample.code != "OK").most_common()),
        results=results,
        results_per_second=results / seconds,
        latency=_spread(sample.latency for sample in answered),
        first_item=_spread(sample.first_result for sample in answered) if streamed else None,
        longest_send_delay=max(sample.delay for sample in samples),
        work=work,
    )


def saturation(steps: list[Step]) -> str | None:
    """Why more load than the last step's would not help, if so."""
    *earlier, last = steps
    if last.failed > _MOST_FAILED * last.requests:
        return f"{last.failed:,} of {last.requests:,} requests failed at {last.load.label}"
    if earlier and last.results_per_second <= _LEAST_GAIN * earlier[-1].results_per_second:
        return f"doubling the load to {last.load.label} gained less than {_LEAST_GAIN - 1:.0%}"
    return None


def _spread(times: Iterable[float | None]) -> Spread | None:
    known = [each for each in times if each is not None]
    return Spread(fmean(known), *np.percentile(known, [50, 95, 99], method="inverted_cdf").tolist()) if known else None
