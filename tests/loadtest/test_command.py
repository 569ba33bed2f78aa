"""The command against toy servers and a stand-in for the Kubernetes API."""

import json
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
from lxml import html

from qagplus import local
from qagplus.cli import main
from qagplus.settings import PORTS
from qagplus_distractor.flaws import stem_flaw
from qagplus_distractor.writer import _PARAGRAPHS_KEPT
from qagplus_gateway.planning import windows
from qagplus_loadtest.workloads import _questions, sample_passages
from tests.servers import PATIENCE, ROOT, ToyServer, addresses, example, until

LONG = ["--seconds", PATIENCE]
"""So that the count alone ends a step."""


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda service, **settings: stack.enter_context(ToyServer(service, **settings))


@pytest.fixture
def loadtest(capsys):
    def run(*arguments):
        status = main(["loadtest", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def report(loadtest):
    def run(address, *arguments):
        status, output, messages = loadtest("--server", address, "--format", "json", *LONG, *arguments)
        assert status == 0, messages
        return json.loads(output)

    return run


@pytest.fixture
def nowhere():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_three_reports_agree_with_the_gateway_and_hold_no_passage(loadtest, toy_gateway, tmp_path):
    passage, before = tmp_path / "confidential.txt", toy_gateway.metric("qagplus_items_accepted_total")
    passage.write_text(example("archaeology"), encoding="utf-16")
    outputs = ["-o", tmp_path / "run.json", "-o", tmp_path / "run.html"]
    load = ["-n", 2, "--concurrency", 2, "--requests", 4, *LONG]
    status, table, messages = loadtest(passage, "--server", toy_gateway.address, *load, *outputs)
    data, page = ((tmp_path / name).read_text(encoding="utf-8") for name in ("run.json", "run.html"))
    (step,), shares = json.loads(data)["steps"], json.loads(data)["shares"]

    assert (status, step["requests"], step["results"], step["errors"]) == (0, 4, 8, {})
    assert toy_gateway.metric("qagplus_items_accepted_total") - before == 8 + 2, "the warm-up is not counted"
    assert step["results_per_second"] == pytest.approx(8 / step["seconds"])
    assert 0 < step["first_item"]["p99"] <= step["latency"]["p99"] <= step["seconds"]
    assert [each["service"] for each in shares] == list(PORTS)
    assert sum(each["share"] for each in shares) == pytest.approx(1)
    assert all(f"{each['share']:.1%}" in text for each in shares for text in (table, page))
    assert len(html.fromstring(page).xpath("//figure/svg")) == 4
    everything = (table + messages + data + page + toy_gateway.log).lower()
    assert "archaeolog" not in everything and "confidential" not in everything


@pytest.mark.parametrize(("service", "results"), [("generator", 15), ("distractor", 9), ("scorer", 3)])
def test_a_model_service_is_driven_alone(report, toy_models, service, results):
    found = report(toy_models[service].address, "--service", service, "--rate", 50, "--requests", 3)
    (step,) = found["steps"]
    assert (step["results"], step["errors"], step["first_item"]) == (results, {}, None)
    assert [(each["service"], each["share"]) for each in found["shares"]] == [(service, 1)]


def test_the_samples_outnumber_the_remembered_paragraphs_and_their_questions_reach_the_writer():
    passages = sample_passages()
    assert sum(len(windows(passage)) for passage in passages) > _PARAGRAPHS_KEPT
    questions = [each.question for passage in passages for _, asked in _questions(passage) for each in asked]
    assert len(questions) > 20 and not any(map(stem_flaw, questions))


def test_work_is_cpu_time_summed_over_replicas(report, start, toy_models):
    """The toy writer sleeps through its steps, as a model does while another has the core."""
    writers = [start("distractor", environment={"TOY_STEP_SECONDS": "0.02"}) for _ in range(2)]
    both = "ipv4:" + ",".join(each.address for each in writers)
    gateway = start("gateway", **addresses(toy_models) | {"distractor_address": both})

    def cpu_seconds():
        return sum(sum(psutil.Process(each.process.pid).cpu_times()[:2]) for each in writers)

    before = cpu_seconds()
    work = report(gateway.address, "-n", 4, "--concurrency", 2, "--requests", 4)["steps"][0]["work"]
    assert (work["distractor"]["replicas"], work["distractor"]["complete"]) == (2, True)
    assert 0 < work["distractor"]["seconds"] <= cpu_seconds() - before + 0.08, "psutil counts in ticks"
    assert work["gateway"]["requests"] == 4
    assert all(each.records(method="WriteOptions") for each in writers)


def test_a_sweep_ends_at_the_first_refusals(report, start):
    server = start("distractor", max_requests=1, environment={"TOY_STEP_SECONDS": "0.03"})
    found = report(server.address, "--service", "distractor", "--sweep", 5, "--requests", 3)
    refused = len(server.records(code="RESOURCE_EXHAUSTED"))
    assert [step["errors"] for step in found["steps"]] == [{}, {"RESOURCE_EXHAUSTED": refused}]
    assert f"Saturated: {refused} of 3 requests failed at 2 at once." in found["notes"]


def test_an_interrupt_keeps_the_finished_steps(toy_models, tmp_path):
    server = toy_models["scorer"]
    before = len(server.records(method="Score"))
    load = ["--service", "scorer", "--rate", "0.1", "--seconds", "10", "--sweep", "3", "-o", tmp_path / "run.json"]
    command = [sys.executable, "-m", "qagplus", "loadtest", "--server", server.address, *load]
    # A test run in the background ignores SIGINT, and its children would too.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=heed
    ) as process:
        # The warm-up, the first step's only request, and the first of the second step's two.
        until(lambda: len(server.records(method="Score")) >= before + 3 or process.poll() is not None)
        process.send_signal(signal.SIGINT)
        output, messages = process.communicate(timeout=PATIENCE)
    assert process.returncode == 130 and "Interrupted" in output and "Traceback" not in messages
    assert json.loads((tmp_path / "run.json").read_text())["steps"][0]["results"] == 1


@pytest.mark.parametrize("service", ["gateway", "scorer"])
def test_without_a_server_it_starts_its_own_and_stops_them(loadtest, monkeypatch, service):
    toys = "from qagplus.cli import main, serve; from tests import toys; serve._service = toys.toy_service; main()"
    monkeypatch.setattr(local, "CHILD_COMMAND", [sys.executable, "-c", toys, "serve", "--child"])
    monkeypatch.chdir(ROOT)
    before = psutil.Process().children()
    status, output, _ = loadtest("--service", service, "-n", 1, "--requests", 1)
    assert status == 0 and output.startswith(f"The {service} at 127.0.0.1:")
    assert psutil.Process().children() == before


def test_the_token_is_sent_and_not_reported(loadtest, start, toy_models, monkeypatch):
    arguments = ["--server", start("gateway", token="hunter2", **addresses(toy_models)).address, "--requests", 1]
    status, _, messages = loadtest(*arguments)
    assert status == 1 and "bearer token" in messages
    monkeypatch.setenv("QAGPLUS_TOKEN", "hunter2")
    status, output, _ = loadtest(*arguments, "-n", 1, "--format", "json")
    assert status == 0 and "hunter2" not in output


def test_a_wrong_server_is_named(loadtest, toy_models, nowhere):
    status, _, messages = loadtest("--server", toy_models["scorer"].address)
    assert status == 2 and "add --service scorer" in messages
    status, _, messages = loadtest("--server", nowhere)
    assert status == 1 and "not reachable" in messages


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--rate", 0], "--rate must be"),
        (["--rate", "nan"], "--rate must be"),
        (["--seconds", "inf"], "--seconds must be"),
        (["--concurrency", 0], "--concurrency must be"),
        (["--concurrency", 5, "--requests", 4], "at least --concurrency"),
        (["--target", -1], "--target must be"),
        (["-n", 201], "1 to 200 items"),
        (["-o", "run.txt"], ".json or .html"),
        (["-o", "absent/run.json"], "Cannot write"),
        (["page.html", "-o", "page.html"], "is an input"),
        (["empty.txt"], "empty.txt: "),
        (["absent.txt"], "absent.txt: "),
        (["--namespace", "other"], "need --kubeconfig"),
    ],
)
def test_bad_options_are_refused_before_any_call(loadtest, nowhere, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    for name in ("empty.txt", "page.html"):
        (tmp_path / name).touch()
    status, output, messages = loadtest("--server", nowhere, *arguments)
    assert (status, output) == (2, "") and words in messages


def test_a_missing_extra_is_named_before_any_call(loadtest, nowhere, tmp_path, monkeypatch):
    for module in ("qagplus_loadtest.page", "qagplus_loadtest.plots"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, _, messages = loadtest("--server", nowhere, "-o", tmp_path / "run.html")
    assert status == 1 and "pip install '.[plots]'" in messages


class FakeApi(BaseHTTPRequestHandler):
    """Each listing of Deployments takes the next of `server.distractors`, and is refused once they run out."""

    def do_GET(self):
        status, items = 200, []
        if self.path.startswith("/apis/apps/v1/namespaces/exams/deployments"):
            if self.server.distractors:
                ready = dict.fromkeys(PORTS, 1) | {"distractor": self.server.distractors.pop(0)}
                items = [
                    {
                        "metadata": {"name": service, "labels": {"app.kubernetes.io/component": service}},
                        "spec": {"replicas": 4},
                        "status": {"readyReplicas": count},
                    }
                    for service, count in ready.items()
                ]
            else:
                status = 403
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"items": items}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def cluster(tmp_path):
    with HTTPServer(("127.0.0.1", 0), FakeApi) as api:
        settings = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": f"http://127.0.0.1:{api.server_port}"}}],
        }
        (tmp_path / "config").write_text(json.dumps(settings))
        api.options = ["--kubeconfig", tmp_path / "config", "--namespace", "exams"]
        threading.Thread(target=api.serve_forever, args=[0.02]).start()
        yield api
        api.shutdown()


def test_replica_counts_are_recorded_until_the_cluster_refuses(report, toy_models, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("qagplus_loadtest.runner._CLUSTER_SECONDS", 0.01)
    cluster.distractors = [1, 1, 3]
    load = ["--service", "scorer", "--rate", 2, "--requests", 3, "-o", tmp_path / "run.html"]
    found = report(toy_models["scorer"].address, *load, *cluster.options)
    counts = [(each["ready"], each["wanted"]) for each in found["replica_counts"] if each["service"] == "distractor"]
    assert (counts, found["steps"][0]["results"]) == ([(1, 4), (3, 4)], 3)
    assert sum("replica counts are missing" in note for note in found["notes"]) == 1
    page = html.fromstring((tmp_path / "run.html").read_text(encoding="utf-8"))
    assert "Ready replicas" in page.xpath("//figcaption/text()")
    assert page.xpath("//tr[td='distractor']/td/text()") == ["distractor", "1", "1", "3", "3"]


def test_a_cluster_that_refuses_at_the_start_stops_the_run(loadtest, cluster, nowhere):
    cluster.distractors = []
    status, _, messages = loadtest("--server", nowhere, *cluster.options)
    assert status == 1 and "refused" in messages
