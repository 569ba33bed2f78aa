import random

import pytest

from qagplus.documents import MAX_FILE_BYTES, read_document
from qagplus.errors import InvalidInputError
from tests.qagplus.passage.samples import EXAMPLES, passage


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_encodings(name, encoding):
    assert read_document(EXAMPLES[name].encode(encoding)) == passage(name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        passage("narrative"),
        "Mr. Muñoz paid €5.",
        "“The café is shut”—Zoë.",
        "It’s £2 for a towel.",
        "WET PAINT!",
        "BMW makes cars.",
    ],
    ids=range(6),
)
def test_western_text_even_when_short(text, encoding):
    assert read_document(text.encode(encoding)) == text


def test_text_full_of_symbols():
    text = "The menu\n\n" + "=" * 70 + "\n\n★★★ Tea ....... £2 ★★★\n\n+---+---+---+"
    assert read_document(text.encode()) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (random.Random(0).randbytes(4000), "binary"),
        (bytes(4000), "binary"),
        (b"The end. " * 60_000, "540,000 characters"),
    ],
    ids=["empty", "random", "zeros", "long"],
)
def test_refusals(data, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_document(data)


def test_a_file_past_the_size_limit():
    with pytest.raises(InvalidInputError, match="limit of 50 MB"):
        read_document(bytes(MAX_FILE_BYTES + 1))
