"""All that a run found. It holds no text of any passage."""

import json
from dataclasses import asdict, dataclass, field

from qagplus_loadtest.sizing import Share
from qagplus_loadtest.steps import Step

_FEW_ANSWERS = 100
_LATE_SECONDS = 0.1


@dataclass(frozen=True)
class ReplicaCount:
    seconds: float
    service: str
    ready: int
    wanted: int


@dataclass
class Report:
    service: str
    unit: str
    count: int
    passages: int
    words: int
    target: float
    started: str = ""
    server: str = ""
    version: str = ""
    models: list[dict[str, str]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    shares: list[Share] = field(default_factory=list)
    replica_counts: list[ReplicaCount] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def add(self, step: Step) -> None:
        """Keeps the step, and notes whatever makes its figures less than they seem."""
        self.steps.append(step)
        at = f"At {step.load.label}"
        if 0 < step.requests - step.failed < _FEW_ANSWERS:
            self.note(f"With fewer than {_FEW_ANSWERS} answers in a step, its p99 is only the slowest of them.")
        if step.longest_send_delay > _LATE_SECONDS:
            self.note(f"{at}, requests left up to {step.longest_send_delay:.2f} s late, which their latency includes.")
        if not step.work:
            self.note(f"{at}, the servers did not report their work: one is down, or of version 0.1.0.")
        elif partial := [service for service, work in step.work.items() if not work.complete]:
            self.note(f"{at}, a replica went unheard, so the work is understated for: {', '.join(partial)}.")
        if self.service in step.work and step.work[self.service].requests > step.requests:
            self.note(f"{at}, the {self.service} had other requests too, so the work and the replicas are overstated.")

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"
