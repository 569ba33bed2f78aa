"""qagplus evaluate quality"""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from tqdm import tqdm

from qagplus import formats
from qagplus.cli.connection import connected
from qagplus.cli.generate import mix_of, read_passage
from qagplus.client import Client
from qagplus.local import child_servers
from qagplus.settings import ServerSettings
from qagplus.words import presence, similarity
from qagplus_evaluation.audit import write_sheet
from qagplus_evaluation.figures import credit, print_figures, share
from qagplus_evaluation.items import KeyedItem, answered, quiz_items, read_items

_CONTROLS = 20
_TRICKS: dict[str, Callable[[str, KeyedItem], float]] = {
    "longest": lambda option, item: len(option),
    "shortest": lambda option, item: -len(option),
    "most overlapping": lambda option, item: presence(option, item.text),
    "least overlapping": lambda option, item: -presence(option, item.text),
    "most central": lambda option, item: round(
        sum(similarity(option, other) for other in item.options if other != option), 9
    ),
}


def run(options: argparse.Namespace) -> None:
    (options.output / "quizzes").mkdir(parents=True, exist_ok=True)
    work = list(zip(options.passages, cycle(options.difficulty), strict=False))
    with connected(options) as client:
        runs = [
            _quiz(client, index, *job, options) for index, job in enumerate(tqdm(work, unit="passage", disable=None))
        ]
        items = [item for quiz, _ in runs for item in quiz]
        # Without its text, an item with a gap or a word's meaning is another task, not a guess.
        reading = [item for item in items if item.type == "factual"]
        guessed = answered(client, reading, with_passage=False)
    figures = {
        "Items delivered": share([index < len(quiz) for quiz, _ in runs for index in range(options.count)]),
        "Seconds an item": f"{sum(seconds for _, seconds in runs) / max(len(items), 1):.1f}",
        "Scorer without the passage": share(guessed),
    }
    for name, trick in _TRICKS.items():
        earned = [credit([trick(option, item) for option in item.options], item.key) for item in items if item.options]
        figures[f"Picking the {name} option"] = share(earned)
    if options.reader:
        settings = replace(ServerSettings.load(), scorer_model=options.reader)
        with child_servers(settings, ["scorer"]) as (address,), Client(address) as reader:
            for level in dict.fromkeys(options.difficulty):
                figures[f"{options.reader} on {level} items"] = share(
                    answered(reader, [i for i in items if i.options and i.group == level])
                )
    print_figures(figures)
    controls = read_items(options.controls, _CONTROLS, options.seed) if options.controls else []
    write_sheet(items + controls, options.output, options.seed)


def _quiz(
    client: Client, index: int, source: Path, level: str, options: argparse.Namespace
) -> tuple[list[KeyedItem], float]:
    """A passage's items and the seconds that they took, from an earlier run if there was one."""
    mix = [options.exam, *options.types, "" if options.recipe == "verified" else options.recipe]
    name = "-".join([f"{index:03}", source.stem, level, str(options.count), str(options.seed), *filter(None, mix)])
    path = options.output / "quizzes" / f"{name}.json"
    timing = path.with_suffix(".seconds")
    if not timing.exists():
        passage, started = read_passage(str(source)), time.monotonic()
        quiz = client.generate(passage, options.count, difficulty=level, seed=options.seed, **mix_of(options))  # type: ignore[arg-type]
        seconds = time.monotonic() - started
        if quiz.items:
            formats.save(formats.export(quiz, "json"), path)
        timing.write_text(json.dumps(seconds))
    return quiz_items(formats.load_quiz(path.read_bytes())) if path.exists() else [], json.loads(timing.read_text())
