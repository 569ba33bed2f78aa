from qagplus.v1.distractor_pb2 import Part
from qagplus.v1.scorer_pb2 import JudgeResponse
from qagplus_gateway.item_types import vocabulary
from tests.gateway.item_types.rated_gaps import written

SENTENCE = "Broken pots are abundant at the site."
OPTIONS = ["plentiful", "costly", "expensive", "ancient", "fragile"]


class Models:
    """Finds the first option right in its sentence, and knows these pairs as synonyms."""

    def __init__(self, *synonyms):
        self.synonyms = {f"Synonyms of {word}: {other}" for word, other in synonyms}

    async def parts(self, paragraph, cues, seed):
        return [Part(text="abundant", options=OPTIONS)]

    async def rate(self, start, endings):
        if start.startswith("Synonyms"):
            return [-1 if start + ending in self.synonyms else -9 for ending in endings]
        return [-1 if "abundant" in ending or OPTIONS[0] in ending else -9 for ending in endings]

    async def judge(self, request):
        return JudgeResponse(probabilities=[option == OPTIONS[0] for option in request.options])


def test_a_key_that_only_suits_the_sentence_is_refused():
    assert written(vocabulary, SENTENCE, rater=Models()).rejections == ["no_synonym"]


def test_no_wrong_option_is_a_synonym_of_the_word_or_of_another():
    key = ("abundant", "plentiful")
    (item,) = written(vocabulary, SENTENCE, rater=Models(key, ("costly", "expensive"))).passed
    assert (item.key, item.wrong) == ("plentiful", ("costly", "ancient", "fragile"))
    (item,) = written(vocabulary, SENTENCE, rater=Models(key, ("abundant", "costly"))).passed
    assert item.wrong == ("expensive", "ancient", "fragile")
