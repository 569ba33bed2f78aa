"""Each service's share of the work, and the replicas that a target rate would need."""

from dataclasses import dataclass
from math import ceil

from qagplus_loadtest.steps import Step

UTILISATION = 0.6
"""What the autoscalers in deploy/base aim at."""


@dataclass(frozen=True)
class Share:
    service: str
    device: str
    share: float
    seconds_per_result: float
    replicas_seen: int
    replica_cores: int | None
    replicas_needed: int


def shares(steps: list[Step], target: float, replica_cores: int | None) -> list[Share]:
    """From the steps that lost no work to errors or to a replica's leaving, if there are any."""
    measured = [step for step in steps if step.results and step.work]
    whole = [step for step in measured if not step.errors and all(work.complete for work in step.work.values())]
    steps = whole or measured
    total = sum(work.seconds for step in steps for work in step.work.values())
    if not total:
        return []
    results, found = sum(step.results for step in steps), []
    for service, latest in {name: work for step in steps for name, work in step.work.items()}.items():
        works = [step.work[service] for step in steps if service in step.work]
        seconds = sum(work.seconds for work in works)
        cores = None if latest.device != "cpu" else replica_cores or latest.cores
        replicas = target * seconds / results / (cores or 1)
        if service == "gateway":
            cores = latest.cores
            replicas = max(target * seconds / results / cores, _quizzes_at_once(steps, target) / latest.max_requests)
        seen, needed = max(work.replicas for work in works), max(ceil(round(replicas / UTILISATION, 6)), 1)
        found.append(Share(service, latest.device, seconds / total, seconds / results, seen, cores, needed))
    return found


def _quizzes_at_once(steps: list[Step], target: float) -> float:
    """Little's law, at the step with the least queueing, since models sized for the target would have little."""
    return target * min(
        (step.latency.mean * (step.requests - step.failed) / step.results for step in steps if step.latency), default=0
    )
