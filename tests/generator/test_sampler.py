import asyncio
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, strategies
from safetensors.torch import load_file

from qagplus.sentences import Span, sentence_spans
from qagplus_generator import prompt
from qagplus_generator.export import export_generator
from qagplus_generator.sampler import Sampler, Wish, _locate, draw_answers, word_f1
from qagplus_generator.shape import STEER_GAIN
from qagplus_generator.training.model import InfoHcvae
from qagplus_serving.runtime.checkpoint import Adapter, Checkpoint, Vocabulary
from qagplus_serving.runtime.session import Hardware, LanedGraph, open_session
from qagplus_serving.runtime.t5 import encoder_lane
from tests.servers import example
from tests.tiny import PARAGRAPH

CPU = Hardware("cpu", 1)


@pytest.fixture(scope="module")
def folder(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generator")
    export_generator(Checkpoint(str(tiny.t5)), Adapter(tiny.generator, "steer.weight").weights(), folder, "int8")
    Path(folder / "tokenizer.json").write_bytes((tiny.t5 / "tokenizer.json").read_bytes())
    return folder


@pytest.fixture(scope="module")
def model(tiny):
    model = InfoHcvae(Checkpoint(str(tiny.t5)))
    model.load_state_dict(load_file(tiny.generator), strict=False)
    return model.eval().requires_grad_(False)


def test_reader_graph_matches_torch(folder, model):
    lane = encoder_lane(model.vocabulary.encode(PARAGRAPH), adapted=False)
    outputs, _ = asyncio.run(LanedGraph([folder / "reader.onnx"], CPU).run(lane))
    np.testing.assert_allclose(outputs["states"], model.encode(PARAGRAPH)[0], atol=0.12)


def test_priors_graph_matches_torch(folder, model):
    torch.manual_seed(0)
    encoded, noise, gumbel = torch.randn(30, 64), torch.randn(3, 50), torch.randn(3, 20, 10)
    states = model.latents.read(encoded)
    mean, log_variance = model.latents.prior_of_question(states).chunk(2, -1)
    zq = mean + noise * (log_variance / 2).exp()
    za = torch.nn.functional.one_hot((model.latents.prior_of_answer(states, zq) + gumbel).argmax(-1), 10).float()
    feed = {"encoded": encoded.numpy(), "question_noise": noise.numpy(), "answer_noise": gumbel.numpy()}
    steering, scores = open_session(folder / "priors.onnx", CPU).run(None, feed)
    np.testing.assert_allclose(steering, model.steer(zq) * STEER_GAIN, atol=1e-3)
    np.testing.assert_allclose(scores, model.latents.answer_scores(states, za), rtol=1e-3, atol=1e-3)


def test_training_teaches_the_prior_where_the_answer_is(folder):
    _, scores, tokens = asyncio.run(Sampler(folder, CPU).sample_priors(PARAGRAPH, 1, np.random.default_rng(0)))
    (answer,) = draw_answers(PARAGRAPH, scores, tokens, [], [], np.random.default_rng(0))
    assert answer.of(PARAGRAPH) == "it feeds them in winter"


@given(strategies.integers(0, 1800), strategies.integers(1, 400), strategies.integers(0, 99))
def test_answers_are_whole_words_inside_one_sentence_and_keep_to_the_request(tiny, start, length, seed):
    paragraph, random = example("accents-abbreviations")[start : start + length], np.random.default_rng(seed)
    _, tokens = Vocabulary(tiny.t5 / "tokenizer.json").encode_with_offsets(paragraph)
    scores = np.where(
        prompt.allowed_answers(paragraph, tokens), random.normal(size=(4, len(tokens), len(tokens))), -np.inf
    )
    focus, avoid = Span(0, len(paragraph) * 3 // 4), Span(len(paragraph) // 4, len(paragraph) // 3 + 1)
    answers = draw_answers(paragraph, scores, tokens, [focus], [avoid], random)
    for answer in answers:
        assert any(each.start <= answer.start < answer.end <= each.end for each in sentence_spans(paragraph))
        assert not paragraph[answer.end : answer.end + 1].isalnum()
        assert not paragraph[max(answer.start - 1, 0) : answer.start].isalnum()
        assert answer.end <= focus.end
        assert not Span(avoid.start + 8, avoid.end - 8).overlaps(answer) or avoid.end - avoid.start <= 16
    assert not any(first.overlaps(second) for first, second in combinations(answers, 2))


def test_only_the_likeliest_questions_on_short_answers_are_refined(folder):
    sampler, asked = Sampler(folder, CPU), []

    async def ask(answers, steering):
        asked.extend(answer.of(PARAGRAPH) for _, answer in answers)
        return [(f"Question {number}?", -1 / number) for number in range(1, len(answers) + 1)]

    sampler.ask = ask
    pairs = asyncio.run(sampler.pairs(PARAGRAPH, 5, 0, Wish(best=2, longest_answer=2)))
    assert len(asked) == 5
    assert max(len(answer.split()) for answer in asked) <= 2
    assert [pair.question for pair in pairs] == ["Question 5?", "Question 4?"]
    assert asyncio.run(sampler.pairs(PARAGRAPH, 5, 0, Wish(least_log_probability=-0.1))) == []


def test_names_get_their_spelling_back():
    paragraph = "Łukasz Wróbel paid €85 in São Tomás."
    assert (
        prompt.restore_spelling("Why did Lukasz Wrobel visit Sao Tomas?", paragraph)
        == "Why did Łukasz Wróbel visit São Tomás?"
    )


def test_a_greek_letter_does_not_replace_the_article():
    assert prompt.restore_spelling("What stops a particle?", "Paper stops α particles.") == "What stops a particle?"


@pytest.mark.parametrize(("reading", "answer"), [("39", "−39"), ("5 fee", "$5 fee"), ("40", "40%"), ("gold", None)])
def test_a_refined_answer_keeps_its_sign_and_symbols(reading, answer):
    paragraph = "It froze at −39 degrees, and the $5 fee rose by 40%."
    span = _locate(reading, paragraph, Span(0, 1))
    assert (span and span.of(paragraph)) == answer


def test_word_f1():
    assert word_f1("The peat fires", "peat fires") == 1
    assert word_f1("peat", "peat fires at night") == pytest.approx(0.4)
    assert word_f1("", "") == 0
