from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.formats.paragraphs import LONGEST, paragraph_spans


def paragraphs(passage):
    return [span.of(passage) for span in paragraph_spans(passage)]


def test_a_paragraph_is_a_line():
    assert paragraphs("One. Two.\n\nThree.\nFour.\n") == ["One. Two.", "Three.", "Four."]


def test_an_overlong_paragraph_is_parted_between_sentences():
    parts = paragraphs("Ask Mr. Moss about it. " * 300)
    assert len(parts) == 3
    assert all(part.startswith("Ask") and part.endswith("it.") for part in parts)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["A b. ", "\n", "\n\n", " ", "é", "x" * 1_700, "word " * 400]), max_size=10))
def test_no_text_is_lost_and_no_paragraph_is_overlong(pieces):
    passage = "".join(pieces)
    parts = paragraphs(passage)
    assert "".join("".join(parts).split()) == "".join(passage.split())
    assert all(part == part.strip() and 0 < len(part) <= LONGEST for part in parts)
