"""The gateway, through gRPC, over real servers with toy models."""

import random
from collections import Counter

import pytest

from qagplus import limits
from qagplus.client import add_event
from qagplus.errors import InvalidInputError
from qagplus.sentences import sentence_spans
from qagplus.v1.common_pb2 import DIFFICULTY_HARD, Quiz
from tests.servers import example

EXAMPLES = ["archaeology", "accents-abbreviations", "business-email", "narrative"]
LONG = "\n\n".join(map(example, EXAMPLES))


def key_position(item):
    return [option.correct for option in item.options].index(True)


@pytest.mark.parametrize("name", EXAMPLES)
def test_ten_sound_items_in_passage_order(client, name):
    quiz = client.generate(example(name), types=["factual"])
    assert len({item.id for item in quiz.items}) == len({item.question for item in quiz.items}) == 10
    assert not quiz.HasField("shortfall")
    spans = [(item.evidence.start, item.evidence.end) for item in quiz.items]
    assert spans == sorted(spans)
    assert set(spans) <= set(sentence_spans(quiz.passage))
    assert spans[0][0] < len(quiz.passage) / 3 < 2 * len(quiz.passage) / 3 < spans[-1][1]
    for item, (start, end) in zip(quiz.items, spans, strict=True):
        assert len({option.text for option in item.options}) == 4
        (key,) = [option for option in item.options if option.correct]
        assert key.text.split()[-1].removesuffix("s") in quiz.passage[start:end]
        assert quiz.passage[start:end] in key.explanation
        assert all(option.explanation for option in item.options)
    assert sorted(Counter(map(key_position, quiz.items)).values()) == [2, 2, 3, 3]


def test_the_seed_decides_the_quiz(client):
    first, again, other = (client.generate(example("archaeology"), seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert {item.question for item in first.items} != {item.question for item in other.items}


def test_the_stream_is_the_same_quiz_and_delivers_before_the_end(client):
    events, streamed = list(client.stream(LONG, 16, difficulty="hard")), Quiz()
    for event in events:
        add_event(streamed, event)
    assert streamed == client.generate(LONG, 16, difficulty="hard")
    assert {item.difficulty for item in streamed.items} == {DIFFICULTY_HARD}
    kinds = [event.WhichOneof("event") for event in events]
    assert "progress" in kinds[kinds.index("item") :]


@pytest.mark.parametrize("types", [[], ["factual"]])
def test_the_first_item_goes_out_before_the_others_are_begun(client, types):
    events = list(client.stream(example("archaeology"), types=types))
    first = next(place for place, event in enumerate(events) if event.HasField("item"))
    assert max(event.progress.accepted for event in events[:first]) <= 1
    assert sum(event.HasField("item") for event in events) == 10


def test_avoided_items_do_not_come_back(client):
    first = client.generate(example("archaeology"), types=["factual"])
    second = client.generate(example("archaeology"), avoid=first.items, types=["factual"])
    assert len(second.items) == 10
    assert not {item.question for item in first.items} & {item.question for item in second.items}


def test_a_short_text_says_why_it_fell_short(client):
    quiz = client.generate("Honey bees carry nectar from distant meadows to their hive.", 10)
    assert 0 < len(quiz.items) < 10
    assert f"Only {len(quiz.items)} of 10" in quiz.shortfall


def test_items_with_a_second_key_are_dropped(client):
    # The toy scorer believes every option here, since the toy writer's wrong ones all stand in the text.
    text = "Xylophones, Quasars, Zeppelins, Yodellers, Jacarandas, Kumquats and Wombats were listed among other things."
    quiz = client.generate(text.replace("s,", ",").replace("s and Wombats", " and Wombat"), 9)
    assert not any(item.type == "factual" for item in quiz.items)
    assert "second key" in quiz.shortfall


def test_a_wrong_option_that_could_be_right_is_replaced(client):
    text = " ".join(
        f"{sentence.of(example('archaeology'))[:-1]} (Quasar)." for sentence in sentence_spans(example("archaeology"))
    )
    quiz = client.generate(text, types=["factual"])
    assert len(quiz.items) == 10
    assert not any("Quasar" in option.text for item in quiz.items for option in item.options)


def test_a_book_length_text_gets_items_from_all_through_it(client):
    chooser, pool = random.Random(0), " ".join(map(example, EXAMPLES)).lower().split()
    pool = [word for word in pool if word.isalpha()]
    sentences = [" ".join(chooser.choices(pool, k=18)).capitalize() + "." for _ in range(4500)]
    text = "\n\n".join(" ".join(sentences[start : start + 6]) for start in range(0, len(sentences), 6))
    quiz = client.generate(text, 40)
    assert len(quiz.items) == 40
    assert {10 * item.evidence.start // len(quiz.passage) for item in quiz.items} == set(range(10))


@pytest.mark.parametrize(
    ("passage", "count", "cause"),
    [
        (" \n", 10, "empty"),
        ("\x00\x01\x02PK\x03\x04" * 50, 10, "binary"),
        ("Die Bienen sammeln im Sommer den Nektar, weil sie im Winter nichts zu fressen finden. " * 3, 10, "English"),
        ("word " * (limits.PASSAGE_CHARACTERS // 5 + 1), 10, "500,000"),
        (example("narrative"), 0, "from 1 to 200"),
        (example("narrative"), 201, "from 1 to 200"),
    ],
    ids=["empty", "binary", "German", "oversize", "no items", "too many items"],
)
def test_bad_input_is_refused_with_its_cause(client, passage, count, cause):
    with pytest.raises(InvalidInputError, match=cause):
        client.generate(passage, count)
