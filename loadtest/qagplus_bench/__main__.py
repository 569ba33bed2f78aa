"""Runs the benchmarks in turn, and prints each table as Markdown when it is ready."""

import argparse
import platform
from importlib.metadata import version
from pathlib import Path

from qagplus.cli.generate import read_passage
from qagplus_bench import comparison, features, files, service
from qagplus_loadtest.tables import Table
from qagplus_loadtest.workloads import sample_passages
from qagplus_serving.cpu import cpu_limit

_PARTS = {
    "peers": comparison.whole_quizzes,
    "engines": comparison.models_alone,
    "service": service.tables,
    "features": features.tables,
    "files": files.tables,
}
_PACKAGES = ("onnxruntime-gpu" if platform.machine() == "x86_64" else "onnxruntime", "torch", "transformers")
_PEERS = ("ctranslate2", "llama-cpp-python")


def _markdown(table: Table) -> str:
    headings, *rows = (f"| {' | '.join(row)} |" for row in table.rows)
    return "\n".join([f"## {table.title}\n", headings, "|---" * len(table.rows[0]) + "|", *rows]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description="Give the arguments as BENCH='…'.")
    parser.add_argument("files", nargs="*", metavar="FILE", help="ten passages of about 700 words (default: ours)")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=list(_PARTS), help="default: every part")
    options = parser.parse_args()
    passages = list(map(read_passage, options.files)) or sample_passages()
    if len(passages) < service.TIMES_AS_LONG:
        parser.error(f"give {service.TIMES_AS_LONG} passages, since a paragraph that is asked about twice costs less")
    packages = ", ".join(f"{name} {version(name)}" for name in (*_PACKAGES, *_PEERS))
    print(f"{cpu_limit()} cores ({platform.machine()}), Python {platform.python_version()}, {packages}\n", flush=True)
    folder = Path("build/bench").absolute()
    folder.mkdir(parents=True, exist_ok=True)
    for part in options.only:
        for table in _PARTS[part](passages, folder):
            print(_markdown(table), flush=True)


main()
