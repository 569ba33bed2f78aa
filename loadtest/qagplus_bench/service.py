"""Default quizzes through the real servers: alone, eight at once, and on a long text."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, median

from qagplus import formats
from qagplus_bench.running import fresh_servers, run, seconds
from qagplus_loadtest.tables import Table

TIMES_AS_LONG = 10
_CLIENTS = 8
_LONG_QUIZZES = 2


def tables(passages: list[str], folder: Path) -> Iterator[Table]:
    texts, long = passages[:_CLIENTS], "\n\n".join(passages[:TIMES_AS_LONG])
    with fresh_servers() as one:
        alone = [one.quiz(text) for text in texts]
        memory = one.peak_gigabytes()
    with fresh_servers() as other:
        on_long = [other.quiz(long, seed=seed) for seed in range(_LONG_QUIZZES)]
        long_memory = other.peak_gigabytes()
    # Speed is worth nothing unless someone reads what it made.
    for number, made in enumerate((*alone, *on_long), 1):
        formats.save(formats.export(made.quiz, "json"), folder / f"quiz-{number}.json")
    with fresh_servers() as shared, ThreadPoolExecutor(_CLIENTS) as pool:
        started, used_before = time.perf_counter(), shared.cpu_seconds()
        items = sum(each.items for each in pool.map(shared.quiz, texts))
        rate, used = items / (time.perf_counter() - started), shared.cpu_seconds() - used_before
        shared_memory = shared.peak_gigabytes()
    times, firsts = [each.seconds for each in alone], [each.first_item / each.seconds for each in alone]
    per_item, long_time = sum(times) / sum(each.items for each in alone), fmean(each.seconds for each in on_long)
    rows = {
        "Measure": "Value",
        "Items delivered, one client": f"{sum(each.items for each in alone)} of {10 * len(alone)}",
        "Seconds an item": f"{per_item:.2f}; a quiz takes {min(times):.0f} to {max(times):.0f}",
        "First item": f"median {median(each.first_item for each in alone):.1f} s; "
        f"{median(firsts):.0%} of the quiz's time, and at most {max(firsts):.0%}",
        "Eight clients": f"{rate:.3f} items a second; {rate * per_item:.2f}× one client",
        "CPU seconds an item, eight clients": ", ".join(f"{name} {each / items:.2f}" for name, each in used.items()),
        "Ten times the text": f"{long_time / fmean(times):.2f}× the time, {long_memory / memory:.2f}× the memory",
        "Peak memory": f"{memory:.1f} GB with one client, {shared_memory:.1f} GB with eight",
        "Start": ", ".join(f"{each.start_seconds:.1f}" for each in (one, other, shared)) + " s",
        "--help": f"{median(seconds(run, '--help') for _ in range(5)):.2f} s",
    }
    yield Table("Default quizzes of ten items", [list(row) for row in rows.items()])
