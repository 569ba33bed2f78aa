"""Draws tables as grouped bars with their intervals. Needs the `plots` extra."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from qagplus.files import replacing
from qagplus_evaluation.paper.estimates import Estimate
from qagplus_evaluation.paper.report import Table

_COLOURS = {"paper": "#d55e00", "verified": "#0072b2", "Exact": "#009e73"}
"""By a column's first word; the rest are grey."""
_OPACITY = {"easy": 0.35, "medium": 0.65}


def draw(tables: Sequence[Table], path: Path) -> None:
    with matplotlib.rc_context({"text.parse_math": False}):
        width = max(8, 2 + 1.3 * max(len(table.rows) for table in tables))
        figure = Figure((width, 3.2 * len(tables)), layout="constrained")
        for axes, table in zip(figure.subplots(len(tables), squeeze=False).flat, tables, strict=True):
            _bars(axes, table)
        with replacing(path) as scratch:
            figure.savefig(scratch, format="png", dpi=110)


def _bars(axes: Axes, table: Table) -> None:
    width, keys = 0.8 / len(table.columns), []
    for number, column in enumerate(table.columns):
        colour = _COLOURS.get(column.split()[0], "#999999"), _OPACITY.get(column.split()[-1], 1)
        keys.append(Patch(color=colour, label=column))
        for place, row in enumerate(table.rows.values()):
            cell, middle = row.get(column), place - 0.4 + (number + 0.5) * width
            if cell is not None:
                axes.bar(middle, cell.value if isinstance(cell, Estimate) else cell, width, color=colour)
            if isinstance(cell, Estimate) and cell.low is not None and cell.high is not None:
                axes.vlines(middle, cell.low, cell.high, color="black", linewidth=1)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set_xticks(range(len(table.rows)), [textwrap.fill(label, 18) for label in table.rows], fontsize=8)
    axes.set_title(table.title, fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(handles=keys, frameon=False, fontsize=8, loc="center left", bbox_to_anchor=(1, 0.5))
