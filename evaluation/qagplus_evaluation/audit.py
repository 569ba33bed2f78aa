"""Blind audits: the sheet that a reader gets, and `qagplus evaluate audit`, which tallies the answers."""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from string import ascii_uppercase

from qagplus.errors import InvalidInputError
from qagplus_evaluation.figures import print_figures, share
from qagplus_evaluation.items import KeyedItem
from qagplus_training.datasets import read_json_lines

_READER_LABELS = ("bad_stem", "bad_option", "guessable", "usable")
_INSTRUCTIONS = """Reading items to audit

For each item, first list every option that can be defended as right according to the passage: none, one or several.
Where words are to be completed, list every whole word that can be defended in any of the gaps.
Then give it the first label that applies:

bad_stem    the question is ungrammatical, vague, built on a false premise, or gives the answer away
bad_option  an option is ungrammatical, absurd, repeats another, or does not fit the question
guessable   form, length or common sense picks the answer without the passage
usable      a teacher would hand it out unedited

Answer with one JSON line an item: {"item": 1, "defensible": ["B"], "label": "usable", "note": "optional"}"""


def write_sheet(items: list[KeyedItem], folder: Path, seed: int) -> None:
    """Writes sheet.txt for the reader, and key.json, which the reader must not see."""
    shuffler, by_passage = random.Random(seed), defaultdict(list)
    for item in items:
        by_passage[item.passage].append(item)
    blocks: list[str] = [_INSTRUCTIONS]
    key: dict[int, dict[str, str]] = {}
    for passage in shuffler.sample(list(by_passage), len(by_passage)):
        blocks.append(f"===== Passage =====\n{passage}" if passage else "===== Items with their own text =====")
        for item in by_passage[passage]:
            order = list(range(len(item.options)))
            if not item.ordered:
                shuffler.shuffle(order)
            answer = " ".join(item.typed) or ascii_uppercase[order.index(item.key)]
            key[len(key) + 1] = {"key": answer, "group": item.group, "type": item.type}
            options = (
                f"{letter}. {item.options[index]}" for letter, index in zip(ascii_uppercase, order, strict=False)
            )
            lines = [f"Item {len(key)}. {item.question}", item.excerpt and f"Text: {item.excerpt}", *options]
            blocks.append("\n".join(filter(None, lines)))
    (folder / "sheet.txt").write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    (folder / "key.json").write_text(json.dumps(key))


def run(options: argparse.Namespace) -> None:
    key = json.loads((options.folder / "key.json").read_bytes())
    try:
        answers = {str(line["item"]): line for path in options.answers for line in read_json_lines(path)}
        if missing := [number for number in key if number not in answers]:
            raise InvalidInputError(f"{len(missing)} items have no answer, the first being item {missing[0]}")
        labels = [(entry, _label(answers[number], entry["key"])) for number, entry in key.items()]
    except (KeyError, TypeError, ValueError) as error:
        raise InvalidInputError(
            f"Each answer needs an item, a defensible list and one of: {', '.join(_READER_LABELS)}"
        ) from error
    groups = {"all ours": [label for entry, label in labels if entry["group"] != "control"]}
    for field in ("group", "type"):
        for name in sorted({entry.get(field, "") for entry, _ in labels} - {""}):
            groups[name] = [label for entry, label in labels if entry.get(field) == name]
    figures = {}
    for name, found in groups.items():
        figures[f"Usable, {name}"] = share([label == "usable" for label in found])
        figures[f"Bad keys, {name}"] = share([label in ("wrong_key", "two_keys") for label in found])
        figures[f"Labels, {name}"] = ", ".join(f"{label} {count}" for label, count in Counter(found).most_common())
    print_figures(figures)


def _label(answer: dict, key: str) -> str:
    if answer["label"] not in _READER_LABELS:
        raise ValueError(answer["label"])
    keys, defensible = set(key.lower().split()), {str(each).lower() for each in answer["defensible"]}
    if not keys <= defensible:
        return "wrong_key"
    return "two_keys" if defensible - keys else answer["label"]
