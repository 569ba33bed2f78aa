import asyncio

from qagplus_distractor.meanings import write_meanings
from tests.distractor.bigrams import decoder_of

FOLLOWING = {
    "Hard word:": {" abundant": -0.2, " absent": -1.0, " broken": -5.0, " pots": -7.0},
    "unrelated words:": {" abundant": -0.1, " plent": -0.5, " common": -1.0, " heavy": -6.0},
    " plent": {"iful": -0.1},
    "iful": {";": -0.1},
    " abundant": {";": -0.1},
    ";": {" costly": -1.0, ";": -2.0, " fragile": -3.0, " Rome": -4.0},
}


def meanings(words, count):
    return asyncio.run(write_meanings(decoder_of(FOLLOWING), words, count))


def test_only_offered_words_that_the_writer_likes_are_chosen():
    assert [each.word for each in meanings(["pots", "broken", "abundant"], 8)] == ["abundant", "broken"]
    assert [each.word for each in meanings(["broken", "abundant"], 1)] == ["abundant"]
    assert meanings(["pots"], 1) == []


def test_a_word_gets_whole_synonyms_other_than_itself_and_then_other_words():
    (meaning,) = meanings(["abundant"], 1)
    assert meaning.synonyms == ["plentiful", "common"]
    assert meaning.others == ["costly", "fragile"]
