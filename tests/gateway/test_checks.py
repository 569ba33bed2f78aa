"""The gateway's own verdicts, on model answers that the test dictates."""

import asyncio

import pytest

from qagplus.exams import NO_EXAM
from qagplus.sentences import Span, sentence_spans
from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD
from qagplus.v1.distractor_pb2 import OptionPool
from qagplus.v1.scorer_pb2 import JudgeResponse, ScoreResponse
from qagplus_gateway.attempts import Job
from qagplus_gateway.candidates import Candidate
from qagplus_gateway.checks import checked
from qagplus_gateway.screening import invents_words, misplaces_narrator

PARAGRAPH = "“I know,” said Zoë. Keepers burned kerosene, cleaned lenses and sold whale oil."
POOL = OptionPool(
    key="Kerosene",
    wrong=["Peat", "Coal", "Tallow", "Whale oil"],
    sets=[{"members": [0, 1, 2], "soundness": 0.5}, {"members": [0, 1, 3], "soundness": 0.48}],
    question_soundness=1,
    key_soundness=1,
)


class Scorer:
    def __init__(self, believed, picked="Kerosene"):
        self.believed, self.picked, self.judged = believed, picked, []

    async def judge(self, request):
        self.judged += request.options
        return JudgeResponse(probabilities=[option in self.believed for option in request.options])

    async def score(self, request):
        return ScoreResponse(probabilities=[option == self.picked for option in request.options])


def check(scorer, difficulty=DIFFICULTY_EASY, passage=PARAGRAPH):
    candidate = Candidate("What did keepers burn?", POOL.key, Span(0, 9), context=Span(0, len(PARAGRAPH)), merit=1)
    return asyncio.run(checked(Job(scorer, passage, difficulty, NO_EXAM), candidate, POOL))


def test_an_option_that_another_paragraph_makes_right_is_replaced():
    class Literal(Scorer):
        async def judge(self, request):
            said = [option == POOL.key or f"burned {option.lower()}" in request.passage for option in request.options]
            return JudgeResponse(probabilities=said)

    assert "Tallow" in check(Literal(set())).wrong
    assert "Tallow" not in check(Literal(set()), passage=f"{PARAGRAPH}\n\nIn winter they burned tallow.").wrong


def test_a_wrong_option_is_read_with_the_evidence_and_the_sentence_that_echoes_it():
    class Recorder(Scorer):
        async def judge(self, request):
            read[request.options[0]] = request.passage
            return await super().judge(request)

    read = {}
    check(Recorder({"Kerosene"}), DIFFICULTY_HARD)
    assert read["Kerosene"] == PARAGRAPH
    assert read["Peat"] == "“I know,”"
    assert read["Whale oil"] == "“I know,” Keepers burned kerosene, cleaned lenses and sold whale oil."


def test_an_option_that_could_be_right_is_replaced_and_none_is_judged_twice():
    scorer = Scorer({"Kerosene", "Tallow"})
    assert check(scorer).wrong == ("Peat", "Coal", "Whale oil")
    assert sorted(scorer.judged) == sorted([POOL.key, *POOL.wrong])


@pytest.mark.parametrize(
    ("scorer", "reason"),
    [
        (Scorer(set()), "key_not_confirmed"),
        (Scorer({"Kerosene", "Peat"}), "second_key"),
        (Scorer({"Kerosene"}, picked="Coal"), "key_not_picked"),
    ],
)
def test_an_item_in_doubt_is_dropped(scorer, reason):
    assert check(scorer) == reason


def test_hard_items_get_the_options_that_echo_the_text():
    assert "Whale oil" in check(Scorer({"Kerosene"}), DIFFICULTY_HARD).wrong
    assert "Whale oil" not in check(Scorer({"Kerosene"}), DIFFICULTY_EASY).wrong


@pytest.mark.parametrize(
    ("question", "invented"),
    [
        ("What does Zoë say that the keepers usually burned?", False),
        ("What did keepers burn in Norway?", True),
        ("What did keepers burn in 1870?", True),
        ("What did the ehrlichian keepers burn?", True),
    ],
)
def test_a_question_may_not_bring_in_what_the_paragraph_lacks(question, invented):
    assert invents_words(question, PARAGRAPH) == invented


@pytest.mark.parametrize(
    ("question", "sentence", "misplaced"),
    [
        ("Where did the narrator stay?", 0, False),
        ("What did the narrator read?", 1, True),
        ("What did the narrator's uncle read?", 1, False),
        ("What does the narrator like?", 2, True),
    ],
)
def test_the_narrator_is_only_the_one_who_says_i(question, sentence, misplaced):
    story = "I stayed with my uncle. He read almanacs at dinner. “I like bees,” he said."
    assert misplaces_narrator(question, story, sentence_spans(story)[sentence]) == misplaced
