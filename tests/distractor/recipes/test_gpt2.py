import asyncio

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import GPT2LMHeadModel

from qagplus.errors import InvalidInputError
from qagplus_distractor.recipes.export_gpt2 import export_gpt2
from qagplus_distractor.recipes.gpt2 import Slot, surroundings
from qagplus_serving.runtime.checkpoint import Checkpoint, Vocabulary
from qagplus_serving.runtime.session import Hardware, LanedGraph
from tests.tiny import build_decoder


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("int8", 0.4)])
def test_fluency_matches_torch_even_after_proposing(gpt2, tmp_path, precision, tolerance):
    export_gpt2(Checkpoint(str(gpt2)), {}, tmp_path, precision)
    graph, vocabulary = LanedGraph([tmp_path / "decoder.onnx"], Hardware("cpu", 1)), Vocabulary(gpt2 / "tokenizer.json")
    model, texts = GPT2LMHeadModel.from_pretrained(gpt2).eval(), ["sweet nectar", "wax", "the old queen"]

    async def judged():
        slot = Slot(graph, vocabulary, "Bees carry ", texts[0], " to the hive.")
        await slot.read()
        await slot.proposals(np.random.default_rng(0))
        return await slot.fluency(texts[:1]) + await slot.fluency(texts[1:])

    def reference(text):
        start = vocabulary.encode("Text: Bees carry")
        tokens = start + vocabulary.encode(f" {text}") + vocabulary.encode(" to the hive.")[:2]
        with torch.no_grad():
            scores = model(torch.tensor([tokens])).logits[0].log_softmax(-1)
        return sum(scores[place - 1, tokens[place]].item() for place in range(len(start), len(tokens)))

    np.testing.assert_allclose(asyncio.run(judged()), list(map(reference, texts)), atol=tolerance)


def test_another_architecture_is_refused(tmp_path):
    with pytest.raises(InvalidInputError, match="must be a GPT-2"):
        export_gpt2(Checkpoint(str(build_decoder(tmp_path))), {}, tmp_path, "int8")


class Bigrams:
    """A model in whose vocabulary every word is a token, and which predicts from the last one alone."""

    def __init__(self, following):
        self._following, self._tokens = following, []

    def encode(self, text):
        pieces = [f" {piece}" for piece in text.split()]
        self._tokens += [piece for piece in dict.fromkeys(pieces) if piece not in self._tokens]
        return [self._tokens.index(piece) for piece in pieces]

    def decode(self, tokens):
        return "".join(self._tokens[token] for token in tokens)

    def empty_cache(self, sequences):
        return {}

    async def run(self, lane):
        last = [self.decode([token]).strip() for token in lane.rows["tokens"][lane.rows["wanted"]]]
        best = np.array([self.encode(self._following.get(word, ". . . . . .")) for word in last], int).reshape(-1, 6)
        return {"best": best, "best_scores": np.zeros(best.shape)}, {}


def test_proposals_are_new_and_variants_keep_the_form_of_the_key():
    model = Bigrams({"or": "Paris green the zzqx 12 kings", "and": "France red it . 40 queens"})

    async def proposed():
        slot = Slot(model, model, "They met ", "9 kings of Spain", ".")
        await slot.read()
        return await slot.proposals(np.random.default_rng(0))

    expected = {
        f"{number} {people} of {place}"
        for number in (9, 12, 40)
        for people in ("kings", "green", "red", "queens")
        for place in ("Spain", "Paris", "France")
    }
    assert sorted(asyncio.run(proposed())) == sorted(expected - {"9 kings of Spain"})


def test_the_key_is_read_in_the_sentence_that_the_question_is_about():
    paragraph = "A waxy film forms. Moths eat wax at night. Bees build combs of wax (in spring)."
    assert surroundings(paragraph, "What do bees build with?", "wax") == ("Bees build combs of ", " (in spring).")
    assert surroundings(paragraph, "What is eaten?", "honey") == ("What is eaten? The answer is ", ".")


@given(st.text("aé😀(*\\ ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_any_key_is_found_between_its_surroundings(key):
    assert surroundings(f"One two {key} three.", "Which?", key) == ("One two ", " three.")
