import pytest

from qagplus.v1.distractor_pb2 import Meaning
from qagplus.v1.scorer_pb2 import JudgeResponse
from qagplus_gateway.item_types import vocabulary
from tests.gateway.item_types.rated_gaps import written

SENTENCE = "Broken pots are abundant at the site."
OPTIONS = ["plentiful", "costly", "expensive", "ancient", "fragile"]


class Models:
    """Finds the first option right in its sentence, and knows these pairs as synonyms."""

    def __init__(self, *synonyms, keys=OPTIONS[:1], liked=("abundant",)):
        self.keys, self.liked, self.asked = keys, liked, []
        self.synonyms = {f"Synonyms of {word}: {other}" for word, other in synonyms}

    async def meanings(self, request):
        return [
            Meaning(word=word, synonyms=self.keys, others=OPTIONS[1:]) for word in request.words if word in self.liked
        ]

    async def rate(self, start, endings):
        self.asked.append(start)
        if start.startswith("Synonyms"):
            return [-1 if start + ending in self.synonyms else -9 for ending in endings]
        return [-1 if any(word in ending for word in (*self.liked, OPTIONS[0])) else -9 for ending in endings]


def test_a_key_that_only_suits_the_sentence_is_refused():
    assert written(vocabulary, SENTENCE, rater=Models()).rejections == ["no_synonym"]


def test_no_wrong_option_is_a_synonym_of_the_word_or_of_another():
    key = ("abundant", "plentiful")
    (item,) = written(vocabulary, SENTENCE, rater=Models(key, ("costly", "expensive"))).passed
    assert (item.key, item.wrong) == ("plentiful", ("costly", "ancient", "fragile"))
    (item,) = written(vocabulary, SENTENCE, rater=Models(key, ("abundant", "costly"))).passed
    assert item.wrong == ("expensive", "ancient", "fragile")


def test_the_words_that_name_the_paragraph_do_not_hold_the_key():
    passage = f"Digging began.\n\nPlentiful finds came up in May. {SENTENCE}"
    outcome = written(vocabulary, passage, rater=Models(("abundant", "plentiful")))
    assert outcome.rejections == ["stem_names_option"]


def test_a_second_synonym_stands_in_for_one_that_fails():
    models = Models(("abundant", "plentiful"), keys=["heavy", "plentiful"])
    (item,) = written(vocabulary, SENTENCE, rater=models).passed
    assert item.key == "plentiful"


@pytest.mark.parametrize(("verdict", "rejections"), [(0.9, []), (0.4, ["key_not_confirmed"])])
def test_a_word_that_the_writer_likes_little_needs_the_scorer_too(verdict, rejections):
    class Doubting(Models):
        async def meanings(self, request):
            return [Meaning(word="abundant", log_probability=-5, synonyms=OPTIONS[:1], others=OPTIONS[1:])]

        async def judge(self, request):
            return JudgeResponse(probabilities=[verdict])

    assert written(vocabulary, SENTENCE, rater=Doubting(("abundant", "plentiful"))).rejections == rejections


def test_no_word_is_checked_once_there_are_enough_items():
    words = ("abundant", "copious")
    models = Models(*((word, "plentiful") for word in words), liked=words)
    outcome = written(vocabulary, f"{SENTENCE} Copious ash lies there.", rater=models, wanted=1)
    assert len(outcome.passed) == 1
    assert sum(f"Synonyms of {word}:" in models.asked for word in words) == 1


def test_words_that_the_writer_passes_over_are_not_offered_again():
    first = written(vocabulary, SENTENCE, rater=Models(liked=()))
    assert first.rejections == ["poor_word"]
    assert written(vocabulary, SENTENCE, rater=object(), tried=first.tried).rejections == []
