import pytest

from qagplus.errors import InvalidInputError
from qagplus_scorer.excerpts import READ_CHARACTERS, excerpts
from tests.servers import example


def test_a_passage_that_fits_is_read_whole():
    assert excerpts(example("archaeology"), "Why?", ["A", "B"]) == []


def test_of_a_long_passage_the_relevant_part_is_read():
    fact = "The lighthouse burned kerosene after 1870."
    passage = example("narrative") * 60 + fact + " " + example("archaeology") * 60
    spans = excerpts(passage, "What did the lighthouse burn?", ["Kerosene", "Peat"])
    assert spans == sorted(spans)
    assert sum(end - start for start, end in spans) <= READ_CHARACTERS
    assert any(fact in span.of(passage) for span in spans)


@pytest.mark.parametrize(
    ("question", "options", "cause"),
    [
        ("", ["A", "B"], "question is empty"),
        ("Why?", ["A"], "from 2 to 8"),
        ("Why?", ["A", "B" * 1001], "at most 1,000"),
    ],
)
def test_bad_items_are_refused(client, question, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        client.score("A passage.", question, options)
