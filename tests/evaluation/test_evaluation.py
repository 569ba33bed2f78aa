import json
import re

import pytest

from qagplus.cli import main
from qagplus_evaluation.figures import credit, share
from tests.servers import ROOT
from tests.tiny import PARAGRAPH

CONTROL = {"passage": "Bees make honey.", "question": "What do bees make?", "options": ["Glass", "Honey"], "answer": 1}


def evaluate(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments)]) == 0
    return dict(re.split(r"  +", line) for line in capsys.readouterr().out.splitlines())


def test_wilson_interval_and_ties():
    assert share([True] * 85 + [False] * 15) == "85.0% (85 of 100; 76.7% to 90.7%)"
    assert [credit([3, 3, 1], key) for key in range(3)] == [0.5, 0.5, 0]


def test_quality_writes_a_blind_sheet_whose_answers_are_tallied(toy_gateway, tmp_path, capsys):
    (tmp_path / "controls.jsonl").write_text(json.dumps(CONTROL))
    passages = [ROOT / "examples" / f"{name}.txt" for name in ("archaeology", "narrative")]
    options = ["-o", tmp_path, "-n", 2, "--difficulty", "easy", "hard", "--controls", tmp_path / "controls.jsonl"]
    figures = evaluate(capsys, "quality", *passages, *options, "--server", toy_gateway.address)
    assert figures["Items delivered"].startswith("100.0% (4 of 4")
    assert figures["Scorer without the passage"].startswith("25.0%")
    assert evaluate(capsys, "quality", *passages, *options, "--server", toy_gateway.address) == figures

    sheet, key = (tmp_path / "sheet.txt").read_text(), json.loads((tmp_path / "key.json").read_text())
    assert len(re.findall(r"^Item \d", sheet, re.MULTILINE)) == 5
    assert not re.search(r"\b(control|easy|hard)\b", sheet)
    (control,) = [number for number, entry in key.items() if entry["group"] == "control"]
    assert f"{key[control]['key']}. Honey" in sheet

    answers = {
        number: {"item": int(number), "defensible": [entry["key"]], "label": "usable"} for number, entry in key.items()
    }
    ours = [answer for number, answer in answers.items() if number != control]
    ours[0]["defensible"], ours[1]["defensible"], ours[2]["label"] = [], list("ABCD"), "bad_stem"
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, answers.values())))
    tally = evaluate(capsys, "audit", tmp_path, tmp_path / "answers.jsonl")
    assert tally["Usable, all ours"].startswith("25.0% (1 of 4")
    assert tally["Bad keys, all ours"].startswith("50.0% (2 of 4")
    assert tally["Usable, control"].startswith("100.0% (1 of 1")


def test_scorer_accuracy(toy_gateway, tmp_path, capsys):
    (tmp_path / "items.jsonl").write_text(
        f"{json.dumps(CONTROL)}\n{json.dumps(CONTROL | {'answer': 0})}\n{json.dumps(CONTROL)}"
    )
    figures = evaluate(capsys, "scorer", tmp_path / "items.jsonl", "--server", toy_gateway.address)
    assert figures["Picks the key"].startswith("66.7% (2 of 3")


def test_generator_measures(tiny, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("QAGPLUS_CACHE", tiny.environment["QAGPLUS_CACHE"])
    pairs = [{"question": "What do bees carry?", "answers": [{"text": "nectar", "answer_start": 11}]}]
    (tmp_path / "dev.json").write_text(json.dumps({"data": [{"paragraphs": [{"context": PARAGRAPH, "qas": pairs}]}]}))
    figures = evaluate(capsys, "generator", tmp_path / "dev.json", "--adapter", tiny.generator)
    assert figures["Question BLEU-4, given the answer"].endswith("(1 questions)")
    assert float(figures["Distinct answer spans in 20 prior samples"]) == pytest.approx(1, abs=2)
