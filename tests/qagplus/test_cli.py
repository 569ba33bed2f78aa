"""The command as a user runs it: against toy servers, and starting its own with tiny ONNX models."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from qagplus.cli import main
from qagplus.client import Client
from qagplus.errors import UnavailableError
from tests.servers import ROOT, example

COMMAND = [sys.executable, "-m", "qagplus"]
PASSAGE = ROOT / "examples" / "archaeology.txt"


def qagplus(*arguments, stdin=b"", environment=None):
    command, variables = [*COMMAND, *map(str, arguments)], os.environ | (environment or {})
    done = subprocess.run(command, input=stdin, capture_output=True, env=variables, timeout=300, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.fixture
def server(toy_gateway):
    return ["--server", toy_gateway.address]


def test_text_output_has_items_then_a_key(server):
    status, output, messages = qagplus("generate", PASSAGE, "-n", 3, *server)
    assert (status, messages) == (0, "")
    assert output.startswith("1. ")
    assert output.count("   D. ") == output.partition("Answer key")[2].count("Evidence: ") == 3


def test_json_from_standard_input_can_be_exported_and_avoided(server, tmp_path):
    text = example("accents-abbreviations").encode("utf-16")
    _, output, _ = qagplus("generate", "-", "--format", "json", *server, stdin=text, environment={"LC_ALL": "C"})
    quiz = json.loads(output)
    assert (list(quiz), len(quiz["items"])) == (["passage", "items"], 10)
    (tmp_path / "quiz.json").write_text(output, encoding="utf-8")
    assert qagplus("export", tmp_path / "quiz.json", "-o", tmp_path / "quiz.pdf")[0] == 0
    assert (tmp_path / "quiz-key.pdf").read_bytes().startswith(b"%PDF")
    _, fresh, _ = qagplus("generate", "-", "-n", 4, "--avoid", tmp_path / "quiz.json", *server, stdin=text)
    assert "\n4. " in fresh
    assert not any(f". {item['question']}" in fresh for item in quiz["items"])


def test_a_folder_survives_a_bad_file_and_resumes(server, tmp_path):
    texts, quizzes = tmp_path / "texts", tmp_path / "quizzes"
    texts.mkdir()
    for name, text in {"a.txt": example("narrative"), "b.txt": "", "c.md": example("archaeology")}.items():
        (texts / name).write_text(text, encoding="utf-8")
    status, _, messages = qagplus("generate", texts, "-o", quizzes, *server)
    assert (status, sorted(path.name for path in quizzes.iterdir())) == (1, ["a.txt.json", "c.md.json"])
    assert "b.txt: " in messages
    (texts / "b.txt").write_text(example("business-email"), encoding="utf-8")
    status, _, messages = qagplus("generate", texts, "-o", quizzes, *server)
    assert (status, messages.count("done already"), len(list(quizzes.iterdir()))) == (0, 2, 3)


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["-"], b"", "empty"),
        (["-"], bytes(range(256)) * 9, "binary"),
        (
            ["-"],
            "Les abeilles récoltent le nectar pendant l'été pour nourrir la ruche en hiver. ".encode() * 3,
            "English",
        ),
        (["-"], b"word " * 100_001, "500,000"),
        (["missing.txt"], b"", "missing.txt"),
        ([PASSAGE, "-n", 201], b"", "from 1 to 200"),
        ([PASSAGE, "--format", "pdf"], b"", "-o"),
        ([PASSAGE, "-o", PASSAGE], b"", "is the input"),
        ([PASSAGE, "--server", "127.0.0.1:1", "--tls-ca", os.devnull], b"", "is empty"),
        ([PASSAGE.with_name("unit-key.docx"), "-o", PASSAGE.with_name("unit.docx")], b"", "another name"),
        ([PASSAGE, "-o", "/missing/quiz.json"], b"", "Cannot write"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_before_any_model_starts(arguments, stdin, cause):
    status, output, messages = qagplus(
        "generate", *arguments, stdin=stdin, environment={"QAGPLUS_SCORER_MODEL": "/none"}
    )
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert cause in messages


def test_score_prints_a_line_for_each_item_in_order(server):
    options = [["Honey", "Glass"], ["Glass", "Steel", "Honey"], ["Alone"]]
    lines = "\r\n".join(
        json.dumps({"passage": "Bees make honey.", "question": "What?", "options": each}) for each in options
    )
    status, output, _ = qagplus("score", "-", *server, stdin=lines.encode("utf-8-sig"))
    first, second, third = map(json.loads, output.splitlines())
    assert first["probabilities"] == pytest.approx([0.99, 0.01])
    assert second["probabilities"][2] > 0.9
    assert (status, list(third)) == (2, ["error"])
    assert "Line 2" in qagplus("score", "-", *server, stdin=b'\n{"passage": 1}')[2]


def test_items_delivered_before_a_failure_are_kept(server, tmp_path, monkeypatch):
    whole = Client.stream

    def failing(*arguments, **options):
        yield from (event for event in whole(*arguments, **options) if event.item.evidence.start < 1000)
        raise UnavailableError("The scorer service is not reachable")

    monkeypatch.setattr(Client, "stream", failing)
    (tmp_path / "quiz.json").write_text("an earlier quiz")
    assert main(["generate", str(PASSAGE), "-o", str(tmp_path / "quiz.json"), *server]) == 1
    partial = json.loads((tmp_path / "quiz-partial.json").read_bytes())
    assert f"Stopped after {len(partial['items'])} of 10 items: The scorer" in partial["shortfall"]
    assert (tmp_path / "quiz.json").read_text() == "an earlier quiz"


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "qagplus", "--help"], capture_output=True, text=True
    )
    assert "generate" in done.stdout
    assert not {line.split()[-1] for line in done.stderr.splitlines()} & {"grpc", "numpy", "google.protobuf", "torch"}


def test_models_that_write_nonsense_give_a_reason_and_no_items(tiny):
    status, output, messages = qagplus("generate", PASSAGE, "-n", 2, environment=tiny.environment)
    assert (status, output) == (1, "")
    assert "Only 0 of 2" in messages
    assert "Traceback" not in messages


def test_score_starts_its_own_scorer(tiny):
    line = json.dumps(
        {"id": 7, "passage": "Bees make honey.", "question": "What?", "options": ["Honey", "Wax", "Silk"]}
    )
    _, output, _ = qagplus("score", "-", "--model", tiny.t5, stdin=line.encode(), environment=tiny.environment)
    assert json.loads(output)["id"] == 7
    assert sum(json.loads(output)["probabilities"]) == pytest.approx(1, abs=1e-5)


def test_a_model_that_cannot_load_gets_one_message(tiny):
    environment = tiny.environment | {"QAGPLUS_WRITER_ADAPTER": str(tiny.generator)}
    status, _, messages = qagplus("generate", PASSAGE, environment=environment)
    assert status == 1
    assert messages.splitlines()[-1].endswith("is an adapter for another service")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    "arguments", [["generate", PASSAGE, "-n", "200"], ["serve", "--port", "0", "--http-port", "0"]]
)
def test_no_process_outlives_the_command(tiny, arguments, stop):
    with subprocess.Popen([*COMMAND, *arguments], env=os.environ | tiny.environment, stderr=subprocess.PIPE) as process:
        if arguments[0] == "serve":
            assert any(b"QAG+ is ready" in line for line in process.stderr)
        while len(children := psutil.Process(process.pid).children()) < 3:
            time.sleep(0.05)
        process.send_signal(stop)
        # Every child holds this pipe, so it ends only when the last has gone.
        assert b"Traceback" not in process.stderr.read()
    psutil.wait_procs(children, timeout=2)
    assert all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children)
