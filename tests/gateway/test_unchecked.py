"""The paper's recipes in the gateway, with toy models."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace

import pytest
from google.protobuf.json_format import MessageToDict

from qagplus.exams import NO_EXAM
from qagplus.settings import ServerSettings
from qagplus.v1.common_pb2 import DIFFICULTY_HARD, RECIPE_BASELINE, RECIPE_PAPER
from qagplus.v1.generator_pb2 import GeneratePairsResponse
from qagplus_distractor.recipes import paper
from qagplus_gateway import planning, unchecked
from qagplus_gateway.assembly import Assembler
from qagplus_gateway.attempts import Attempt, Job
from tests.servers import example
from tests.toys import toy_service

PASSAGE = (
    "Lamps\n\nKeepers burned refined whale oil until 1870. Kerosene smoked badly, so boys cleaned the lenses daily."
)
PAIRS = {
    "What did keepers burn?": "refined whale oil",
    "it it?": "1870",
    "Who cleaned the lenses?": "boys",
    "How often was glass wiped?": "daily",
    "": "Kerosene",
}


@pytest.fixture
def write(monkeypatch):
    monkeypatch.setattr(paper, "Slot", paper.Slot)  # The toy replaces it.
    distractor = toy_service("distractor", ServerSettings())

    async def pairs(request):
        response = GeneratePairsResponse()
        for question, answer in PAIRS.items():
            start = request.paragraph.index(answer)
            span = {"start": start, "end": start + len(answer)}
            response.pairs.add(question=question, answer=answer, span=span, log_probability=-9)
        return response

    def write(recipe, **changes):
        backends = SimpleNamespace(pairs=pairs, options=lambda request: distractor.WriteOptions(request, None))
        attempt = replace(Attempt(planning.windows(PASSAGE)[0], 2, 0, (), ()), **changes)
        return asyncio.run(unchecked.write(Job(backends, PASSAGE, DIFFICULTY_HARD, NO_EXAM, recipe), attempt))

    return write


def items_of(outcome):
    return Assembler(PASSAGE, DIFFICULTY_HARD, 0).items(outcome.passed)


@pytest.mark.parametrize("recipe", [RECIPE_BASELINE, RECIPE_PAPER])
def test_pairs_are_taken_as_they_are_and_marked(write, recipe):
    outcome = write(recipe)
    assert [(each.question, each.key) for each in outcome.passed] == list(PAIRS.items())[:4]
    assert outcome.rejections == ["malformed"]
    assert [span.of(PASSAGE) for span in outcome.tried] == list(PAIRS.values())
    assert len(set(outcome.passed)) == 4
    for item in items_of(outcome):
        assert item.unchecked and item.HasField("bleu") == (recipe == RECIPE_PAPER)
        for option in item.options:
            assert ("unchecked" if option.correct else "not checked") in option.explanation
            assert not option.correct or option.text in PASSAGE[item.evidence.start : item.evidence.end]


def test_the_tally_reaches_json(write):
    tally = MessageToDict(items_of(write(RECIPE_PAPER))[0])["bleu"]
    assert (tally["accepted"], tally["rejected"]) == (3, 1)
    assert tally["sum"] > paper.BLEU_LIMIT


def test_a_repeated_question_is_dropped_and_still_lends_its_answer(write):
    first, *others = write(RECIPE_BASELINE).passed
    outcome = write(RECIPE_BASELINE, taken=(first,))
    assert outcome.passed == others and "repeat" in outcome.rejections
    assert all(first.key in candidate.wrong for candidate in others)


@pytest.mark.parametrize("recipe", ["baseline", "paper"])
def test_a_whole_quiz_through_the_servers(client, recipe):
    quiz = client.generate(example("archaeology"), count=4, recipe=recipe)
    assert [(item.unchecked, len(item.options)) for item in quiz.items] == [(True, 4)] * 4
    assert {item.bleu.accepted for item in quiz.items} == {3 if recipe == "paper" else 0}
