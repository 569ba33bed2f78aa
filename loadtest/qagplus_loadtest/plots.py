"""The report's plots, as SVG. Needs the `plots` extra."""

import io
from collections.abc import Callable, Iterator
from math import nan

from qagplus.errors import QagError
from qagplus.settings import PORTS
from qagplus_loadtest.report import Report
from qagplus_loadtest.steps import Spread

try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter
except ImportError as error:
    raise QagError("An HTML report needs matplotlib. In the QAG+ folder, run: pip install '.[plots]'") from error

_COLOURS = dict(zip(PORTS, ("#0072b2", "#e69f00", "#009e73", "#cc79a7"), strict=True))


def plots(report: Report) -> Iterator[tuple[str, str]]:
    """Each plot's caption and its <svg> element."""
    steps = report.steps
    yield f"{report.unit.title()} a second", _svg(lambda axes: _throughput(axes, report))
    for caption, spreads in (
        ("Seconds to the whole answer", [step.latency for step in steps]),
        ("Seconds to the first item", [step.first_item for step in steps]),
    ):
        if any(spreads):
            yield caption, _svg(lambda axes: _latency(axes, report, spreads))  # noqa: B023
    if len(report.shares) > 1:
        yield "Share of the work", _svg(lambda axes: _shares(axes, report))
    if report.replica_counts:
        yield "Ready replicas", _svg(lambda axes: _replicas(axes, report))


def _svg(draw: Callable[[Axes], None]) -> str:
    with matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False}):
        figure, output = Figure((5, 3.1), layout="constrained"), io.StringIO()
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes)
        figure.savefig(output, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return output.getvalue()[output.getvalue().index("<svg") :]


def _label_loads(axes: Axes, report: Report) -> None:
    loads = [step.load for step in report.steps]
    axes.set_xticks(range(len(loads)), [f"{load.rate or load.concurrency:g}" for load in loads])
    axes.set_xlim(-0.7, len(loads) - 0.3)
    axes.set_xlabel("Requests a second" if loads[0].rate else "Requests at once")


def _throughput(axes: Axes, report: Report) -> None:
    bars = axes.bar(range(len(report.steps)), [step.results_per_second for step in report.steps], 0.6)
    axes.bar_label(bars, [f"{step.failed:,} failed" if step.failed else "" for step in report.steps], color="#b3261e")
    _label_loads(axes, report)


def _latency(axes: Axes, report: Report, spreads: list[Spread | None]) -> None:
    for name, marker in (("p99", "^"), ("p95", "v"), ("p50", "o")):
        axes.plot([getattr(spread, name, nan) for spread in spreads], marker=marker, label=name)
    axes.set_ylim(0, 1.1 * max(spread.p99 for spread in spreads if spread))
    axes.legend(frameon=False)
    _label_loads(axes, report)


def _shares(axes: Axes, report: Report) -> None:
    services, shares = [each.service for each in report.shares], [each.share for each in report.shares]
    axes.bar_label(axes.barh(services, shares, color=[_COLOURS[each] for each in services]), fmt="{:.0%}", padding=3)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _replicas(axes: Axes, report: Report) -> None:
    # Widths differ so that services with the same count stay visible.
    for (service, colour), width in zip(_COLOURS.items(), (7.5, 5.5, 3.5, 1.5), strict=True):
        counts = [each for each in report.replica_counts if each.service == service]
        times, ready = [each.seconds for each in counts], [each.ready for each in counts]
        axes.step(times, ready, where="post", color=colour, linewidth=width, label=service)
    axes.set_ylim(0, max(each.ready for each in report.replica_counts) + 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("Seconds into the run")
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
