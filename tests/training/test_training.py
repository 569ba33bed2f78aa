import gzip
import json

import pytest
import torch
from safetensors.torch import load_file

from qagplus.cli import main
from qagplus.errors import InvalidInputError
from qagplus_training.adapters import AdaptedLinear, adapt
from qagplus_training.datasets import paragraph_id, read_paragraphs
from qagplus_training.loop import fit
from qagplus_training.settings import TrainingSettings
from tests.tiny import ITEM, PARAGRAPH


def squad(*questions):
    pairs = [{"question": text, "answers": [{"text": "nectar", "answer_start": start}]} for text, start in questions]
    return json.dumps({"data": [{"paragraphs": [{"context": PARAGRAPH, "qas": pairs}]}]}).encode()


def test_squad_is_read_and_answers_at_a_wrong_offset_are_left_out(tmp_path, capsys):
    path = tmp_path / "squad.json.gz"
    path.write_bytes(gzip.compress(squad(("what do bees carry", 11), ("Misplaced?", 3))))
    ((example,),) = [paragraph.examples for paragraph in read_paragraphs(path, {})]
    assert (example.question, example.answer.of(PARAGRAPH)) == ("What do bees carry?", "nectar")
    assert "leaving out 1 of 2 questions" in capsys.readouterr().err


def test_exam_items_find_their_paragraph_by_hash(tmp_path):
    path, name = tmp_path / "items.jsonl", paragraph_id(PARAGRAPH)
    path.write_text(
        json.dumps({k: v for k, v in ITEM.items() if k != "passage"} | {"p": name, "source": "squad-train"})
    )
    assert read_paragraphs(path, {name: PARAGRAPH})[0].examples[0].options[0] == ITEM["key"]
    with pytest.raises(InvalidInputError, match="--paragraphs"):
        read_paragraphs(path, {})


def test_the_command_trains_on_squad_and_reports_every_term(tiny, tmp_path, capsys):
    (tmp_path / "squad.json").write_bytes(squad(("What do bees carry?", 11), ("What goes to the hive?", 11)))
    assert (
        main(["train", "generator", str(tmp_path / "squad.json"), "-o", str(tmp_path), "--backbone", str(tiny.t5)]) == 0
    )
    report = json.loads(next(line for line in capsys.readouterr().err.splitlines() if line.startswith("{")))
    assert all(report[term] > 0 for term in ("question", "answer", "question_kl", "answer_kl", "infomax"))


def test_bad_data_gets_one_message(tmp_path, capsys):
    (tmp_path / "data.json").write_text("[1, 2]")
    assert main(["train", "generator", str(tmp_path / "data.json"), "-o", str(tmp_path)]) == 2
    assert "is not SQuAD or MRQA data" in capsys.readouterr().err


def run_fit(folder, batches, stop_at=None):
    torch.manual_seed(0)
    model = torch.nn.Linear(3, 1)

    def losses(batch):
        if batch == stop_at:
            raise KeyboardInterrupt
        return {"loss": (model(torch.randn(4, 3)) - batch).square().mean()}

    fit(model, batches, losses, TrainingSettings([], folder, "none"), lambda name: 0.1)
    return load_file(folder / "adapter.safetensors")["weight"]


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("qagplus_training.loop._CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        run_fit(tmp_path / "broken", range(12), stop_at=7)
    assert torch.equal(run_fit(tmp_path / "broken", range(12)), run_fit(tmp_path / "whole", range(12)))
    assert "Resuming at step 7" in capsys.readouterr().err
    with pytest.raises(InvalidInputError, match="other data"):
        run_fit(tmp_path / "broken", range(13))


def test_the_int8_layer_matches_the_float_one_forwards_and_backwards():
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(128, 64, bias=False), torch.randn(20, 128)
    rows[:, 5] *= 50
    results = []
    for module in (layer, AdaptedLinear(layer, rank=4)):
        output = module(copy := rows.clone().requires_grad_()).float()
        output.backward(torch.linspace(-1, 1, 64).expand(20, 64))
        results.append((output.detach(), copy.grad))
    for exact, quantized in zip(*results, strict=True):
        assert (exact - quantized).norm() < 0.02 * exact.norm()


def test_the_output_layer_keeps_its_small_gradients():
    model = torch.nn.ModuleDict({"body": torch.nn.Linear(64, 64), "lm_head": torch.nn.Linear(64, 2000, bias=False)})
    hidden = torch.randn(1, 64, requires_grad=True)

    def gradient():
        loss = torch.nn.functional.cross_entropy(model["lm_head"](hidden).float(), torch.tensor([0]))
        return torch.autograd.grad(loss, hidden)[0]

    exact = gradient()
    adapt(model, lambda name: 2)
    assert isinstance(model["body"], AdaptedLinear)
    torch.testing.assert_close(gradient(), exact)
