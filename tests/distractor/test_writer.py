"""The writer's ways of reading and writing, on a tiny model."""

import asyncio

import pytest
import torch
from hypothesis import given, strategies
from transformers import AutoModelForCausalLM

from qagplus_distractor import prompt, rating
from qagplus_distractor.decoding import Decoder
from qagplus_distractor.writer import Question, Writer, Writing
from qagplus_serving.runtime.causal import TRUNK, rows_of
from qagplus_serving.runtime.checkpoint import Adapter, Checkpoint
from qagplus_serving.runtime.export_causal import export_causal
from qagplus_serving.runtime.session import Hardware
from tests.tiny import ITEM, PARAGRAPH, add_adapter


@pytest.fixture(scope="module")
def writer(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("writer")
    export_causal(Checkpoint(str(tiny.decoder)), Adapter(tiny.writer, "lora_a").weights(), folder, "float32")
    (folder / "tokenizer.json").write_bytes((tiny.decoder / "tokenizer.json").read_bytes())
    return Writer(folder, Hardware("cpu", 1))


@pytest.fixture(scope="module")
def log_probabilities(tiny):
    model = add_adapter(AutoModelForCausalLM.from_pretrained(tiny.decoder), Adapter(tiny.writer, "lora_a").weights())

    def of(tokens):
        with torch.no_grad():
            scores = model(torch.tensor([tokens])).logits[0, :-1].log_softmax(-1)
        return scores.gather(1, torch.tensor(tokens[1:])[:, None])[:, 0]

    return of


@pytest.mark.parametrize("endings", [[" nectar.", " nectar home.", " wax"], [" nectar"], [" wax", " wax"]])
@pytest.mark.parametrize("start", ["", "Bees carry"])
def test_ratings_match_torch(writer, log_probabilities, start, endings):
    encode = writer.vocabulary.encode
    expected = [
        log_probabilities(encode(f"\n{start}{each}"))[len(encode(f"\n{start}")) - 1 :].sum().item() for each in endings
    ]
    assert asyncio.run(writer.rate(start, endings)) == pytest.approx(expected, abs=1e-2)


def test_a_question_is_as_likely_as_torch_finds_it(writer, log_probabilities):
    encode, texts = writer.vocabulary.encode, [ITEM["question"], "Why zeppelins?"]

    async def likelihoods():
        decoder = Decoder(await writer.read(PARAGRAPH), writer.vocabulary, 0)
        return await Writing(decoder, [Question(text, ITEM["span"], True) for text in texts]).question_likelihoods(
            [0, 1]
        )

    expected = []
    for text in texts:
        before, question, _ = map(encode, prompt.item_prompt(ITEM["span"], text, True))
        scores = log_probabilities(encode(prompt.paragraph_prompt(PARAGRAPH)) + before + question)
        expected.append(scores[-len(question) :].sum().item())
    assert asyncio.run(likelihoods()) == pytest.approx(dict(enumerate(expected)), abs=1e-2)


@given(strategies.lists(strategies.lists(strategies.integers(20, 22), max_size=5), min_size=1, max_size=8))
def test_texts_that_share_any_tokens_are_rated_as_if_alone(writer, log_probabilities, endings):
    texts = [(7, 8, *ending) for ending in endings]
    expected = [log_probabilities(text)[1:].sum().item() for text in texts]
    assert asyncio.run(rating.log_probabilities(writer.blank(), texts, 2)) == pytest.approx(expected, abs=1e-2)


def test_a_paragraph_is_read_once_and_requests_do_not_see_each_other(writer):
    async def scores():
        first, second = await asyncio.gather(writer.read(PARAGRAPH), writer.read(PARAGRAPH))
        assert first._cache is second._cache
        word = rows_of(TRUNK, writer.vocabulary.encode(" wax"))
        before = await first.extend(word)
        return before["probed"], (await second.extend(word))["probed"], (await first.extend(word))["probed"]

    alone, beside_another, repeated = asyncio.run(scores())
    assert (alone == beside_another).all()
    assert (alone != repeated).any()
