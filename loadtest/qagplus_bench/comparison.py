"""QAG+ beside its own models on other engines: whole quizzes, and each model alone."""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qagplus.settings import MODEL_SERVICES
from qagplus_bench.engines import OURS, T5_ENGINES, WRITER_ENGINES, Models
from qagplus_bench.running import COMMAND, Made, fresh_servers
from qagplus_loadtest.tables import Table

_UNTUNED_COMMIT = "fc43cfd"
_PEERS = {
    "Untuned, on CTranslate2 int8 and llama.cpp Q4_0": (["ctranslate2", "llama.cpp-q4_0"], 2),
    "Untuned, on ONNX Runtime": ([], 1),
    "Untuned, on transformers fp32": (["transformers", "transformers"], 1),
}
"""The engines for Flan-T5 and for the writer, and how many quizzes there is time for."""


def whole_quizzes(passages: list[str], folder: Path) -> Iterator[Table]:
    prepared = subprocess.run([*COMMAND, "prepare"], check=True, stdout=subprocess.PIPE, text=True).stdout
    folders, source = dict(zip(MODEL_SERVICES, prepared.splitlines(), strict=True)), _untuned_source(folder)
    with fresh_servers() as servers:
        ours = [servers.quiz(passage) for passage in passages[: max(count for _, count in _PEERS.values())]]
    rows = [["Pipeline and engines", "Items", "Seconds an item", "QAG+, on the same passages", "QAG+ is faster by"]]
    for name, (engines, count) in _PEERS.items():
        job = {"engines": engines, "folders": folders, "passages": passages[:count]}
        made = [Made(**each) for each in _work("untuned:quizzes", folder, job, source)]
        theirs, own, items = _per_item(made), _per_item(ours[:count]), sum(each.items for each in made)
        rows.append([name, str(items), f"{theirs:.1f}", f"{own:.1f}", f"{theirs / own:.1f}×"])
        print(*rows[-1], file=sys.stderr)
    yield Table("Whole quizzes, one at a time", rows)


def models_alone(passages: list[str], folder: Path) -> Iterator[Table]:
    for model, title, engines in (("t5", "Flan-T5-large", T5_ENGINES), ("writer", "SmolLM3-3B", WRITER_ENGINES)):
        jobs = {engine: {"model": model, "engine": engine, "passage": passages[0]} for engine in (OURS, *engines)}
        times = {engine: _work("alone:seconds", folder, job) for engine, job in jobs.items()}
        rows = [[engine, *(f"{each:.2f}" for each in tasks.values())] for engine, tasks in times.items()]
        yield Table(f"{title} alone, in seconds", [["Engine", *times[OURS]], *rows])


def _per_item(quizzes: list[Made]) -> float:
    return sum(each.seconds for each in quizzes) / sum(each.items for each in quizzes)


def _untuned_source(folder: Path) -> list[str]:
    """From the repository's history, so it needs a full clone."""
    target = folder / f"untuned-{_UNTUNED_COMMIT}"
    archive = subprocess.run(
        ["git", "archive", _UNTUNED_COMMIT, "shared", "services"], check=True, stdout=subprocess.PIPE
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(target, filter="data")
    return [str(target / "shared"), str(target / "services")]


def _work(function: str, folder: Path, job: dict[str, Any], source: list[str] | None = None) -> Any:
    shipped = Models.shipped(folder)
    digest = hashlib.sha256(shipped.generator.path.read_bytes() + shipped.writer.path.read_bytes()).hexdigest()
    converted = folder / f"models-{digest[:12]}"
    if not converted.exists() and function != "conversion:convert":
        _work("conversion:convert", folder, {})
    print(function, job.get("engines") or job.get("engine") or "", file=sys.stderr)
    result = subprocess.run(
        [sys.executable, "-m", "qagplus_bench.worker", f"qagplus_bench.{function}", converted],
        input=json.dumps(job).encode(),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(source or [])},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(result.stdout.splitlines()[-1])
