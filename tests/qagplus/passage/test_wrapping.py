import pytest

from qagplus.passage import clean_passage
from tests.qagplus.passage.samples import EXAMPLES, passage, wrapped


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
class TestHardWraps:
    def test_with_blank_lines(self, name, width):
        assert clean_passage(wrapped(EXAMPLES[name], width)) == passage(name)

    def test_with_indents_alone(self, name, width):
        text = wrapped(EXAMPLES[name].replace("\n\n", "\n"), width, initial_indent="    ")
        assert clean_passage(text) == passage(name)

    def test_with_neither_no_paragraph_is_divided(self, name, width):
        cleaned = clean_passage(wrapped(EXAMPLES[name].replace("\n\n", "\n"), width))
        assert cleaned.split() == passage(name).split()
        assert all(paragraph in cleaned for paragraph in passage(name).split("\n\n"))


def test_a_title_stays_apart_from_the_wrapped_text_below():
    text = wrapped("The Salt Makers of Karrow Point\n" + EXAMPLES["archaeology"], 72)
    assert clean_passage(text) == "The Salt Makers of Karrow Point\n\n" + passage("archaeology")


def test_list_items_stay_apart_and_their_own_wraps_are_undone():
    items = ["- a coat that is warm enough for a night on", "  the hill and the walk back down again", "- boots"]
    assert clean_passage("\n".join(["You will need:", *items])).split("\n\n") == [
        "You will need:",
        "- a coat that is warm enough for a night on the hill and the walk back down again",
        "- boots",
    ]


def test_a_notice_keeps_its_lines():
    lines = ["Harbour Pool", "Closed on Monday for cleaning", "Towels £2", "info@pool.example"]
    assert clean_passage("\n".join(lines)).split("\n\n") == lines


@pytest.mark.parametrize(
    ("divided", "mended"),
    [
        ("sedi-\nment", "sediment"),
        ("sedi\xad\nment", "sediment"),
        ("well-\nknown", "well-known"),
        ("with-\nout", "without"),
        ("neigh-\nbour", "neighbour"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("re-\ncover and re-cover", "re-cover and re-cover"),
        ("40-\nyear", "40-year"),
        ("one—\nwell", "one—well"),
    ],
)
def test_words_divided_at_a_line_end(divided, mended):
    sentence = "The first thing that they wrote was {} and that was all."
    assert clean_passage(sentence.format(divided)) == sentence.format(mended)
