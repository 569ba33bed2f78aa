"""Item types and exam presets, through gRPC, over real servers with toy models."""

import re
from collections import Counter
from itertools import permutations

import pytest

from qagplus.errors import InvalidInputError
from qagplus.exams import EXAMS, NO_EXAM
from qagplus.formats.items import student_passage
from qagplus.sentences import Span
from qagplus_gateway.item_types import ITEM_TYPES
from tests.servers import example

EXAMPLES = ["archaeology", "accents-abbreviations", "business-email", "narrative"]


def kinds(quiz):
    return Counter(item.type for item in quiz.items)


def test_the_exams_use_every_type_and_no_other():
    assert {name for exam in EXAMS.values() for name in exam.mix} == set(ITEM_TYPES)
    assert {sum(exam.mix.values()) for exam in (NO_EXAM, *EXAMS.values())} == {10}


def test_the_default_mix_leaves_the_passage_whole(client):
    quiz = client.generate(example("archaeology"))
    assert kinds(quiz) == NO_EXAM.mix
    assert student_passage(quiz) == quiz.passage
    assert {len(item.options) for item in quiz.items} == {4}
    assert not quiz.HasField("substitution")


@pytest.mark.parametrize("count", [1, 3, 4, 7])
def test_no_type_outnumbers_factual_items_in_a_small_quiz(client, count):
    found = kinds(client.generate(example("archaeology"), count))
    assert found.pop("factual") >= max(found.values(), default=0)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("exam", EXAMS)
def test_a_preset_gives_ten_items_and_shows_nothing_that_one_hides(client, exam, name):
    quiz = client.generate(example(name), exam=exam)
    assert len({item.id for item in quiz.items}) == 10
    assert len(kinds(quiz)) >= (3 if exam == "toefl" else 2)
    assert quiz.HasField("substitution") == (kinds(quiz) != EXAMS[exam].mix)
    starts = [item.evidence.start for item in quiz.items]
    assert starts == sorted(starts)
    for item, other in permutations(quiz.items, 2):
        shown = "\n".join([student_passage(quiz), other.question, other.excerpt, *map(str, other.options)])
        for piece in item.hidden:
            assert Span(max(piece.start - 12, 0), piece.end + 12).of(quiz.passage) not in shown


def test_every_sat_item_has_its_own_short_text(client):
    quiz = client.generate(example("archaeology"), exam="sat")
    assert student_passage(quiz) == ""
    assert all(24 <= len(item.excerpt.split()) <= 151 for item in quiz.items)


def test_no_list_gives_a_factual_answer_away(client):
    quiz = client.generate(example("archaeology"), types=["factual", "negative"])
    listed, asked = ({i.evidence.start for i in quiz.items if i.type == name} for name in ("negative", "factual"))
    assert listed and asked and listed.isdisjoint(asked)


def test_a_word_is_named_with_a_paragraph_that_has_it_once(client):
    quiz = client.generate(example("archaeology"), 4, types=["vocabulary"])
    assert kinds(quiz) == {"vocabulary": 4}
    for item in quiz.items:
        word, opening = re.findall("“([^”…]+)", item.question)
        (paragraph,) = [line for line in quiz.passage.splitlines() if line.startswith(opening)]
        assert paragraph.count(word) == 1
        assert [option.correct for option in item.options] == [o.text.startswith("help") for o in item.options]


def test_a_type_that_the_text_cannot_support_is_made_up_for_and_named(client):
    quiz = client.generate("Honey bees carry nectar from distant meadows to their hive.", 1, types=["insertion"])
    assert kinds(quiz) == {"factual": 1}
    assert "insertion (0 of 1)" in quiz.substitution
    assert not quiz.HasField("shortfall")


def test_a_replacement_keeps_clear_of_what_the_rest_of_the_quiz_hides(client):
    first = client.generate(example("archaeology"), 4, exam="sat", types=["grammar", "transition"])
    second = client.generate(example("archaeology"), 2, exam="sat", types=["factual"], avoid=first.items)
    assert len(second.items) == 2
    for piece in (piece for item in first.items for piece in item.hidden):
        assert not any(first.passage[max(piece.start - 9, 0) : piece.end + 9] in item.excerpt for item in second.items)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"types": ["inference"]}, "type must be one of: complete_words"),
        ({"types": "factual"}, "list of names"),
        ({"exam": "gre"}, "exam must be one of: toefl"),
        ({"recipe": "best"}, "verified, paper or baseline"),
        ({"recipe": "baseline", "exam": "sat"}, "factual items alone"),
    ],
)
def test_unknown_choices_are_refused(client, choices, cause):
    with pytest.raises(InvalidInputError, match=cause):
        client.generate(example("narrative"), **choices)
