"""The report as sentences and tables, which the terminal and the page both show."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qagplus.settings import PORTS
from qagplus_loadtest.report import Report
from qagplus_loadtest.sizing import UTILISATION
from qagplus_loadtest.steps import Spread


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[list[str]]
    """The first holds the headings."""


def summary(report: Report) -> list[str]:
    best = max(report.steps, key=lambda step: step.results_per_second)
    lines = [
        f"The {report.service} at {report.server}, version {report.version}, {report.started}",
        f"Passages: {report.passages:,}, with {report.words:,} words in all. "
        f"{report.unit.title()} asked for in a request: {report.count}",
        f"Highest rate: {_number(best.results_per_second)} {report.unit} a second, at {best.load.label}",
    ]
    if report.shares and all(each.device == "cpu" for each in report.shares):
        cost = sum(each.seconds_per_result for each in report.shares)
        lines.append(f"For each busy core: {_number(1 / cost)} {report.unit} a second")
    return lines


def tables(report: Report) -> Iterator[Table]:
    unit, steps = report.unit, report.steps
    rows = [["Load", "Seconds", "Requests", unit.title(), f"{unit.title()}/s", "Errors"]]
    for step in steps:
        errors = ", ".join(f"{code} {times:,}" for code, times in step.errors.items()) or "none"
        counts = f"{step.requests:,}", f"{step.results:,}"
        rows.append([step.load.label, _number(step.seconds), *counts, _number(step.results_per_second), errors])
    yield Table("Throughput", rows)

    rows = [["Load", "p50", "p95", "p99", "First item p50", "p95", "p99"]]
    rows += [[step.load.label, *_percentiles(step.latency), *_percentiles(step.first_item)] for step in steps]
    yield Table("Latency in seconds", rows if report.service == "gateway" else [row[:4] for row in rows])

    if report.shares:
        rows = [["Service", "Share", f"Seconds/{unit.removesuffix('s')}", "Replicas seen", "Needed", "Cores each"]]
        for each in report.shares:
            cost = f"{_number(each.seconds_per_result)} {'CPU' if each.device == 'cpu' else 'GPU'}"
            replicas = each.replicas_seen, f"{each.replicas_needed:,}", each.replica_cores or "a GPU"
            rows.append([each.service, f"{each.share:.1%}", cost, *map(str, replicas)])
        goal = f"{report.target:g} {unit}/s at {UTILISATION:.0%} load"
        yield Table(f"Share of the work, and replicas projected for {goal}", rows)

    if report.replica_counts:
        rows = [["Service", "First", "Fewest", "Most", "Last"]]
        for service in PORTS:
            ready = [each.ready for each in report.replica_counts if each.service == service]
            rows.append([service, *map(str, (ready[0], min(ready), max(ready), ready[-1]))])
        yield Table("Ready replicas in the cluster", rows)


def as_text(report: Report) -> str:
    blocks = [summary(report)]
    for table in tables(report):
        widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
        blocks.append([table.title, *("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table.rows)])
    return "\n\n".join("\n".join(lines) for lines in (*blocks, report.notes) if lines) + "\n"


def _percentiles(spread: Spread | None) -> list[str]:
    return [_number(each) for each in (spread.p50, spread.p95, spread.p99)] if spread else ["-"] * 3


def _number(value: float) -> str:
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")
