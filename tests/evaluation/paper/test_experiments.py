"""Every experiment by its command, on toy generating services and a tiny encoder."""

import json
import re
from contextlib import contextmanager

import pytest

from qagplus import local
from qagplus.cli import main
from qagplus.settings import MODEL_SERVICES
from qagplus_evaluation.paper import answering, extractive, generation
from tests.scorer.encoders import build_encoder
from tests.servers import example

PARAGRAPHS = [each for each in example("archaeology").split("\n") if len(each) > 300]


def write_set(folder):
    """Each paragraph has three questions, on its longest words."""
    folder.mkdir()
    for part, texts in (("train", PARAGRAPHS[3:]), ("test", PARAGRAPHS[:3])):
        contexts = []
        for text in texts:
            words = sorted(set(re.findall(r"[a-z]+", text)), key=lambda word: (-len(word), word))[:3]
            answers = [{"text": word, "answer_start": text.index(word)} for word in words]
            contexts.append({"context": text, "qas": [{"question": f"{each}?", "answers": [each]} for each in answers]})
        (folder / f"{part}.json").write_text(json.dumps({"data": [{"paragraphs": contexts}]}))
    return folder


def write_lines(path, lines):
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def evaluate(*arguments):
    return main(["evaluate", *map(str, arguments)])


def test_every_experiment_runs_and_resumes(toy_models, tmp_path, monkeypatch, capsys):
    started, encoder, results = [], build_encoder("bert", tmp_path / "bert"), tmp_path / "results"

    @contextmanager
    def toy_children(settings, services):
        started.extend(services)
        if services[0] in MODEL_SERVICES and settings.scorer_model != str(encoder):
            yield [toy_models[services[0]].address]
        else:
            with local.child_servers(settings, services) as addresses:
                yield addresses

    def run(experiment, *arguments):
        started.clear()
        assert evaluate("paper", experiment, *arguments, "-o", results) == 0
        assert capsys.readouterr().out == (results / f"{experiment}.md").read_text()
        assert (results / f"{experiment}.png").read_bytes().startswith(b"\x89PNG")
        return json.loads((results / f"{experiment}.json").read_text())["tables"]

    monkeypatch.setenv("QAGPLUS_CACHE", str(tmp_path / "exports"))
    for module in (generation, answering):
        monkeypatch.setattr(module, "child_servers", toy_children)
    data, models = write_set(tmp_path / "digs"), ["--models", "toy", encoder]

    tables = run("bleu", data, "--paragraphs", 2, "--verified-paragraphs", 1)
    easy = tables["Mean BLEU: digs"]["easy"]
    assert (easy["Published"], easy["paper"]["count"], easy["verified"]["texts"]) == (0.156, 2 * 4 * 3, 1)
    assert started == ["generator", "distractor"]

    # The baseline and all three levels come from what the first experiment left, until more are asked for.
    started.clear()
    for count, services in ((8, []), (12, ["generator", "distractor"])):
        assert evaluate("paper", "difficulty", data, "--items", count, "--verified-items", 0, "-o", results) == 0
        assert started == services
        assert len((results / "difficulty-items.jsonl").read_text().splitlines()) == 4 * count

    sizes = ["--items", 12, "--verified-items", 4]
    tables = run("difficulty", data, *sizes, *models)
    accuracy = tables["Accuracy, %: digs"]
    assert [cell["count"] for cell in accuracy[str(encoder)].values()] == [12] * 4 + [4] * 3
    # The toy reader believes whatever is in the passage, as all the baseline's options are.
    assert (accuracy["toy"]["baseline"]["value"], accuracy["toy"]["verified hard"]["value"]) == (25, 100)
    assert (run("difficulty", data, *sizes, *models), started) == (tables, [])

    real = [
        {"passage": text, "question": f"Question {number}?", "options": ["Quasars", text.split()[1]], "answer": key}
        for text, keys in zip(PARAGRAPHS, ([1, 1], [1, 0]), strict=False)
        for number, key in enumerate(keys)
    ]
    exam = write_lines(tmp_path / "exam.jsonl", [*real, real[0] | {"options": ["Long " * 300, "Short"]}])
    reading = write_lines(tmp_path / "reading.jsonl", [{"passage": example("narrative")}])
    tables = run("exams", exam, reading, "--items", 5, "--models", "toy")
    assert [cell["count"] for cell in tables["Accuracy, %: exam"]["toy"].values()] == [4, 5, 5]
    gap = tables["Generated less real accuracy, in points, paired by text: exam"]["toy"]["verified"]
    assert (gap["value"], gap["texts"]) == (25, 2)
    assert [cell["count"] for cell in tables["Accuracy, %: reading"]["toy"].values()] == [5, 5]

    arguments = [data, "--pairs", 6, "--test-pairs", 7, "--backbone", encoder]
    tables = run("qae", *arguments)
    ((title, rows),) = tables.items()
    assert "6 training pairs" in title
    assert [row["F1"]["count"] for row in rows.values()] == [7] * 4
    monkeypatch.delattr(extractive, "fit")
    assert run("qae", *arguments) == tables

    audit = tmp_path / "audit"
    assert evaluate("paper", "sheet", results, "--items", 6, "-o", audit) == 0
    key = json.loads((audit / "key.json").read_text())
    assert sorted(entry["group"] for entry in key.values()) == ["paper"] * 6 + ["verified"] * 6
    assert not re.search(r"\b(verified|unchecked)\b", (audit / "sheet.txt").read_text())
    assert evaluate("paper", "sheet", results, "-o", audit) == 2
    answers = [{"item": number, "defensible": [entry["key"]], "label": "usable"} for number, entry in key.items()]
    assert evaluate("audit", audit, write_lines(tmp_path / "answers.jsonl", answers)) == 0
    assert re.search(r"Usable, paper +100.0% \(6 of 6", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("experiment", "line", "message"),
    [
        ("bleu", {}, "has no test.json"),
        ("exams", {"passage": "A text.", "question": "Why?", "options": ["a", "b"], "answer": 2}, "an index from 0"),
        ("exams", {"passage": "A text.", "question": "Why?"}, "'options' is missing"),
        ("exams", {"passage": "1 2 3"}, "complete English sentence"),
        ("sheet", {}, "has no such paper items"),
    ],
)
def test_bad_input_is_named(experiment, line, message, tmp_path, capsys):
    assert evaluate("paper", experiment, write_lines(tmp_path / "set.jsonl", [line]), "-o", tmp_path / "out") == 2
    assert message in capsys.readouterr().err
