import pytest
from hypothesis import given, strategies

from qagplus.quantities import quantity
from qagplus.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Zoë met J. R. Þorvaldsson c. 1908 at the Univ. of Rome.", "Nobody knew."],
        ["The scan began at 6 p.m.", "Wróbel slept."],
        ["It opens at 9 a.m. Monday in the U.S. Senate.", "He has offices in the U.S.", "His son has none."],
        ["“Does he know?” she asked.", "“No.”", "Cylinder No. 29 cost $4.50!"],
    ],
)
def test_abbreviations_and_quotes(sentences):
    text = " ".join(sentences)
    assert [span.of(text) for span in sentence_spans(text)] == sentences


@given(strategies.text("Ab c.?!”“ \n\té😀1"))
def test_sentences_hold_all_the_text_once_and_in_order(text):
    pieces = [span.of(text) for span in sentence_spans(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece == piece.strip() and piece and "\n" not in piece for piece in pieces)


@pytest.mark.parametrize(
    "ascending",
    [
        ["One year", "9 years", "Twenty-one years", "Two hundred years", "1,500 years"],
        ["At 9:30 a.m.", "At 12 p.m.", "At 3:00 P.M."],
        ["On September 22", "On 3 October", "On October 17"],
        ["In December 1908", "In May 1909"],
        ["In 900 BC", "In 400 BC"],
        ["$2.50", "$12"],
    ],
)
def test_quantities_sort_by_value(ascending):
    amounts = list(map(quantity, ascending))
    assert len({amount.frame for amount in amounts}) == 1
    assert amounts == sorted(set(amounts))


@pytest.mark.parametrize("text", ["Peat fires", "From 3 to 5 days", "It may rain", ""])
def test_other_text_is_no_quantity(text):
    assert quantity(text) is None


@given(strategies.integers(0, 10**12))
def test_a_number_is_read_with_or_without_commas(number):
    assert quantity(f"{number:,} km") == quantity(f"{number} km") == ("km", number)
