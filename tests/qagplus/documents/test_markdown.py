import pytest

from qagplus.documents import markdown, read_document
from qagplus.passage import clean_passage
from tests.qagplus.passage.samples import EXAMPLES, passage, wrapped

SOURCE = """---
title: Hidden
---
# The *Salt* Makers

The [basins](https://museum.example) were **lined** with
Karrow clay.[^1] ![A basin](basin.png)

```python
print("the code")
```

1987. That was the year of the storm.

> It sold for 5 &lt; 6 coins.

    An indented paragraph is prose.

- a towel
- the soap

| Day | Price |
|---|---|
| Monday | £2 |

[^1]: A note.
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_prose_without_markup(newline):
    assert read_document(SOURCE.replace("\n", newline).encode("utf-8-sig"), "salt.md").split("\n\n") == [
        "The Salt Makers",
        "The basins were lined with Karrow clay.",
        "1987. That was the year of the storm.",
        "It sold for 5 < 6 coins.",
        "An indented paragraph is prose.",
        "• a towel",
        "• the soap",
        "Day | Price",
        "Monday | £2",
    ]


@pytest.mark.parametrize("name", ["archaeology", "narrative"])
def test_plain_text_reads_the_same_as_markdown(name):
    for text in (wrapped(EXAMPLES[name], 72), EXAMPLES[name].replace("\n\n", "\n")):
        assert clean_passage(markdown.read(text.encode())) == passage(name)


def test_email_headers_keep_their_lines():
    assert "\n\nDate: September 4\n\n" in clean_passage(markdown.read(EXAMPLES["business-email"].encode()))
