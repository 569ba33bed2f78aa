import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus import limits
from qagplus.errors import InvalidInputError
from qagplus.passage import askable_sentences, clean_passage
from qagplus.sentences import sentence_spans
from tests.qagplus.passage.samples import EXAMPLES, passage

SAVED_AS = {
    "as is": lambda text: text,
    "one newline": lambda text: text.replace("\n\n", "\n"),
    "many newlines": lambda text: text.replace("\n", "\n \n\n"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "odd spaces": lambda text: text.replace(". ", ".  ").replace(", ", ",\xa0").replace("\n\n", " \n\n\t"),
    "invisible": lambda text: text.replace("the", "t\u200bh\xade") + "\x1a",
    "terminal colours": lambda text: text.replace("the", "\x1b[1;32mthe\x1b[0m"),
    "ligatures": lambda text: text.replace("fi", "ﬁ"),
}


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("way", SAVED_AS)
def test_the_same_text_gives_the_same_passage(name, way):
    assert clean_passage(SAVED_AS[way](EXAMPLES[name])) == passage(name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\u200b\ufeff", "empty"),
        ("12 + 30 = 42", "no words"),
        (bytes(range(256)).decode("latin-1"), "binary"),
        ("The cat" + "\u0301\u0316" * 1000, "binary"),
        ("Le chat est sur la table.", "English"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        clean_passage(text)


def test_length_is_checked_first():
    with pytest.raises(InvalidInputError, match="500,001 characters, and the limit is 500,000"):
        clean_passage("\0" * (limits.PASSAGE_CHARACTERS + 1))


def test_a_passage_that_cleaning_takes_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PASSAGE_CHARACTERS", 17)
    with pytest.raises(InvalidInputError, match="18 characters"):
        clean_passage("It rains.\nWe sit.")


PIECES = ["the ", "And ", "sedi-", "ment", ".", "\n", "\r\n", "\n\n", " ", "- ", "•", "1. ", "To: ", "e", "\u0301", "—"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=60))
def test_any_text_is_refused_or_comes_out_in_the_clean_form(pieces):
    try:
        cleaned = clean_passage("That is the text and this is the rest of " + "".join(pieces))
    except InvalidInputError:
        return
    assert clean_passage(cleaned) == cleaned
    assert unicodedata.is_normalized("NFC", cleaned)
    for paragraph in cleaned.split("\n\n"):
        assert paragraph == " ".join(paragraph.split()) != ""
        assert not any(unicodedata.category(each) in ("Cc", "Cf", "Cs") for each in paragraph)
    assert set(askable_sentences(cleaned)) <= set(sentence_spans(cleaned))
