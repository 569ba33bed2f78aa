"""The models that users get, through `qagplus serve`. The first run downloads and exports them."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from qagplus.client import Client
from qagplus.sentences import sentence_spans
from qagplus.words import presence
from tests.servers import ROOT, example

pytestmark = pytest.mark.real_models


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "qagplus", "serve", "--port", "0", "--http-port", "-1", "--log-level", "error"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            seen = ""
            while not (ready := re.search(r"gRPC: (\S+)", seen)):
                line = server.stderr.readline()
                assert line, seen
                seen += line
            yield ready[1]
        finally:
            server.kill()


def test_the_command_writes_ten_items(address):
    command = [sys.executable, "-m", "qagplus", "generate", ROOT / "examples" / "archaeology.txt", "--format", "json"]
    quiz = json.loads(subprocess.run([*command, "--server", address], capture_output=True, check=True).stdout)
    assert len(quiz["items"]) == 10
    assert {item["type"] for item in quiz["items"]} - {"negative"} == {"factual", "vocabulary"}
    for item in quiz["items"]:
        assert (item["evidence"]["start"], item["evidence"]["end"]) in sentence_spans(quiz["passage"])
        assert item["type"] != "factual" or presence(item["question"], quiz["passage"]) >= 0.4
        assert len({option["text"].lower() for option in item["options"]}) == 4
        assert sum(option["correct"] for option in item["options"]) == 1


def test_a_quiz_depends_on_its_seed_and_not_on_other_callers(address):
    paragraphs = example("archaeology").split("\n\n")
    jobs = [(paragraphs[1], 1), (paragraphs[1], 2), (paragraphs[4], 1)]
    with Client(address) as client, ThreadPoolExecutor(len(jobs)) as pool:
        alone = client.generate(paragraphs[1], 1, seed=1)
        shared = list(pool.map(lambda job: client.generate(job[0], 1, seed=job[1]), jobs))
    assert alone.items
    assert shared[0] == alone != shared[1]


def test_the_scorer_reads_the_passage(address):
    with Client(address) as client:
        options = ["Driftwood", "Charcoal", "Dried seaweed", "Barley straw"]
        answer = client.score(example("archaeology"), "What did workers burn in the final years?", options)
        assert answer.probabilities[2] > 0.8
        assert {model.precision for model in client.info().models} == {"int8"}
