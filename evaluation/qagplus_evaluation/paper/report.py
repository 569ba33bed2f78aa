"""Writes an experiment's tables as JSON, Markdown and a plot."""

import argparse
import json
import sys
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from importlib.util import find_spec

from qagplus.files import replacing
from qagplus_evaluation.paper.estimates import Estimate

Cell = Estimate | float | None
"""A float is a published figure."""
_LEGEND = "Each cell has a value, its 95% interval, the sample size, and the number of texts that the sample is from."


@dataclass(frozen=True)
class Table:
    title: str
    rows: dict[str, dict[str, Cell]]
    plotted: bool = True
    decimals: int = 1

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows.values() for column in row))


def scopes(sets: Collection[str]) -> dict[str, Collection[str]]:
    """The sets together, which comes first, and then each alone."""
    return {", ".join(sets): sets} | {name: [name] for name in sets}


def write_report(options: argparse.Namespace, about: str, tables: Sequence[Table], models: dict[str, str]) -> None:
    stem = options.output / options.experiment
    given = {name: value for name, value in vars(options).items() if name != "run"}
    results = {"options": given, "models": models, "tables": {table.title: asdict(table)["rows"] for table in tables}}
    markdown = "\n\n".join([f"# {about}", _LEGEND, *map(_markdown, tables)]) + "\n"
    for suffix, text in ((".json", json.dumps(results, indent=1, default=str) + "\n"), (".md", markdown)):
        with replacing(stem.with_suffix(suffix)) as scratch:
            scratch.write_text(text, encoding="utf-8")
    print(markdown, end="")
    if find_spec("matplotlib"):
        from qagplus_evaluation.paper.plots import draw

        draw([table for table in tables if table.plotted], stem.with_suffix(".png"))
    else:
        print("The plot needs matplotlib. In the QAG+ folder, run: pip install '.[plots]'", file=sys.stderr)


def _markdown(table: Table) -> str:
    rows = [["", *table.columns]]
    for label, row in table.rows.items():
        rows.append([label, *(_text(row.get(column), table.decimals) for column in table.columns)])
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"## {table.title}", "", lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def _text(cell: Cell, decimals: int) -> str:
    if not isinstance(cell, Estimate):
        return "none" if cell is None else f"{cell:g}"
    interval = "no interval" if cell.low is None else f"{cell.low:z.{decimals}f} to {cell.high:z.{decimals}f}"
    return f"{cell.value:z.{decimals}f} ({interval}; {cell.count:,} from {cell.texts:,})"
