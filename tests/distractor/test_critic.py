import asyncio

import numpy as np
import pytest

from qagplus.errors import InvalidInputError
from qagplus.settings import ServerSettings
from qagplus_distractor.server import SHIPPED_CRITIC, DistractorService
from qagplus_distractor.training.critic import fit_probe
from qagplus_distractor.writer import Question
from tests.tiny import ITEM, PARAGRAPH


def test_a_probe_finds_a_signal_and_gives_calibrated_odds():
    random = np.random.default_rng(0)
    rows = random.normal(5, 3, (1200, 20))
    targets = rows[:, 0] + random.normal(0, 1.5, len(rows)) > 6
    weights, bias, separation = fit_probe(rows[:600], targets[:600], np.arange(600) % 6)
    chances = 1 / (1 + np.exp(-(rows[600:] @ weights + bias)))
    assert separation > 0.85
    assert chances.mean() == pytest.approx(targets[600:].mean(), abs=0.05)
    assert targets[600:][chances > 0.8].mean() > 0.8


def test_a_probe_reports_no_signal_in_noise():
    random = np.random.default_rng(0)
    assert fit_probe(random.normal(size=(300, 900)), random.random(300) > 0.5, np.arange(300) % 6)[2] < 0.6


def test_only_the_clearest_questions_get_options(tiny, monkeypatch):
    for name, value in tiny.environment.items():
        monkeypatch.setenv(name, value)
    # The tiny writer finds every text unlikely.
    monkeypatch.setattr("qagplus_distractor.drafting._QUESTION_WEIGHT", 0)
    service = DistractorService(ServerSettings.load())
    service.load(service.prepare(), 1)
    texts = ["Why do bees zzz carry nectar zzz?", *["Why do bees carry nectar?"] * 3]
    questions = [Question(text, ITEM["span"], True) for text in texts]
    drafts = asyncio.run(service.drafter.drafts(PARAGRAPH, questions, 0, best=1))
    assert drafts[0].skipped == "unclear_question"
    assert any(draft.skipped == "not_among_best" and not draft.key for draft in drafts)
    assert sum(bool(draft.wrong) for draft in drafts) <= 1
    unlimited = asyncio.run(service.drafter.drafts(PARAGRAPH, questions, 0, best=0))
    assert {draft.skipped for draft in unlimited}.isdisjoint({"unclear_question", "not_among_best"})


def test_a_critic_for_another_backbone_is_refused(tiny):
    with pytest.raises(InvalidInputError, match="train one for"):
        DistractorService(ServerSettings(writer_adapter=str(tiny.writer), critic=str(SHIPPED_CRITIC))).prepare()
