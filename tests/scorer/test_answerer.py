import json
import subprocess
import sys

import grpc
import pytest
import torch
import transformers
from safetensors.torch import load_file

from qagplus.cli import main
from qagplus.client import Client
from qagplus.errors import InvalidInputError
from qagplus.local import child_servers
from qagplus.sentences import Span
from qagplus.settings import ServerSettings
from qagplus.v1.scorer_pb2 import VerifyRequest
from qagplus.v1.scorer_pb2_grpc import ScorerServiceStub
from qagplus_scorer.training import answerer
from qagplus_scorer.training.items import items_of
from qagplus_training.datasets import Example, Paragraph
from tests.scorer.encoders import KINDS, POSITIONS, build_encoder
from tests.servers import ToyServer, addresses, example
from tests.tiny import ITEM, PARAGRAPH

CHOICE = {"passage": PARAGRAPH, "question": "Who lays eggs?", "options": ["A wasp", "Drones", "The queen"], "answer": 2}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QAGPLUS_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "items.jsonl"
    path.write_text(f"{json.dumps(CHOICE)}\n{json.dumps(ITEM)}\n")
    return path


@pytest.fixture
def base(tmp_path):
    return build_encoder("bert", tmp_path / "base", transformers.AutoModel)


def train(data, backbone, output, *flags):
    return main(list(map(str, ["train", "answerer", data, "--backbone", backbone, "-o", output, *flags])))


def paragraph(text, *answers):
    spans = [Span(0, len(answer)).shifted(text.index(answer)) for answer in answers]
    return Paragraph(text, [Example(f"Question {span}?", span) for span in spans])


def test_wrong_options_are_the_nearest_other_answers_and_never_restate_the_key():
    first = paragraph("Ada Lovelace met Babbage in 1833. Lovelace wrote.", "Ada Lovelace", "1833", "Babbage", "Ada")
    first.examples.append(Example("Who wrote?", Span(34, 42)))
    items = list(items_of([first, paragraph("It was in Turin or Rome.", "Turin", "Rome")]))
    assert items[0].options == ("Ada Lovelace", "Babbage", "1833", "Turin")
    assert list(items_of([paragraph("One answer alone.", "One")])) == []


@pytest.mark.parametrize("kind", KINDS)
def test_every_architecture_learns_its_items(kind, data, tmp_path, capsys):
    base = build_encoder(kind, tmp_path / "base", transformers.AutoModel)
    assert train(data, base, tmp_path / "run", "--epochs", 50, "--rate", 20) == 0
    first, *_, last = [json.loads(line) for line in capsys.readouterr().err.splitlines() if line.startswith("{")]
    assert last["loss"] < first["loss"] / 2


def test_a_trained_folder_is_served_by_the_score_command(data, base, tmp_path, capsys):
    assert train(data, base, tmp_path / "run", "--epochs", 50, "--rate", 20, "--tokens", 120) == 0
    data.write_text(json.dumps(CHOICE) + "\n" + json.dumps(CHOICE | {"passage": example("narrative") + PARAGRAPH}))
    assert main(["score", str(data), "--model", str(tmp_path / "run")]) == 0
    whole, cut = map(json.loads, capsys.readouterr().out.splitlines())
    assert whole["probabilities"][2] > 0.8
    assert "excerpts" not in whole
    assert cut["excerpts"][0]["end"] == len(example("narrative") + PARAGRAPH)


def test_the_defaults_are_the_papers_and_a_budget_shortens_the_input(data, base, tmp_path, monkeypatch):
    runs = []
    monkeypatch.setattr(answerer, "fit", lambda *arguments, **options: runs.append(arguments))
    data.write_text(f"{json.dumps(CHOICE)}\n" * 8)
    train(data, base, tmp_path / "run")
    train(data, base, tmp_path / "run", "--minutes", 30, "--limit", 3)
    (model, steps, _, _, rate), (short, limited, *_) = runs
    assert [len(batch) for _, batch in steps] == [4] * 20
    assert [len(batch) for _, batch in limited] == [3] * 10
    assert rate("any") == 5e-5
    assert (model.config.qagplus_tokens, short.config.qagplus_tokens) == (POSITIONS, 128)


def test_a_resumed_run_ends_where_an_unbroken_one_does(data, base, tmp_path, monkeypatch, capsys):
    assert train(data, base, tmp_path / "whole") == 0
    scores, steps = answerer.option_scores, iter(range(100))

    def interrupted(*arguments):
        if next(steps) == 4:
            raise KeyboardInterrupt
        return scores(*arguments)

    monkeypatch.setattr(answerer, "option_scores", interrupted)
    monkeypatch.setattr("qagplus_training.loop._CHECKPOINT_SECONDS", 0)
    assert [train(data, base, tmp_path / "broken") for _ in range(2)] == [130, 0]
    assert "Resuming at step 4" in capsys.readouterr().err
    broken, whole = (load_file(tmp_path / run / "model.safetensors") for run in ("broken", "whole"))
    torch.testing.assert_close(broken, whole, rtol=0, atol=0)
    data.write_text(data.read_text().replace("Drones", "Ants"))
    assert train(data, base, tmp_path / "broken") == 2
    assert "other data" in capsys.readouterr().err


def test_an_item_too_long_for_the_model_does_not_end_the_run(data, base, tmp_path, capsys):
    data.write_text(json.dumps(CHOICE | {"question": "?" * 200}) + "\n" + json.dumps(CHOICE))
    assert train(data, base, tmp_path / "run", "--epochs", 1) == 0
    assert "Leaving out an item" in capsys.readouterr().err


def test_bad_requests_get_one_message(data, base, tmp_path, capsys):
    for output, flags, cause in [
        (base, [], "already holds a model"),
        (tmp_path / "run", ["--tokens", 161], "at most 160"),
        (tmp_path / "run", ["--minutes", "nan"], "above zero"),
        (tmp_path / "run", ["--start-from", base], "as --backbone"),
    ]:
        assert train(data, base, output, *flags) == 2
        assert cause in capsys.readouterr().err


def test_an_encoder_scores_through_the_gateway_and_refuses_to_make_a_quiz(base, toy_models):
    with (
        child_servers(ServerSettings(scorer_model=str(base)), ["scorer"]) as (scorer,),
        ToyServer("gateway", **addresses(toy_models) | {"scorer_address": scorer}) as gateway,
        Client(gateway.address) as client,
        grpc.insecure_channel(scorer) as channel,
    ):
        assert sum(client.score("", "Who?", ["A", "B"]).probabilities) == pytest.approx(1)
        with pytest.raises(InvalidInputError, match="needs a Flan-T5 --scorer-model"):
            client.generate(example("archaeology"))
        with pytest.raises(grpc.RpcError, match="can only pick among options"):
            ScorerServiceStub(channel).Verify(VerifyRequest(passage=PARAGRAPH, statements=["Bees fly."]))


def test_exporting_and_serving_import_neither_torch_nor_transformers(base):
    script = f"""
import asyncio, sys
from qagplus.settings import ServerSettings
from qagplus_scorer.server import ScorerService
service = ScorerService(ServerSettings(scorer_model={str(base)!r}))
service.load(service.prepare(), 1)
asyncio.run(service.warm_up())
assert not {{"torch", "transformers"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
