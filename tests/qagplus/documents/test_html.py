from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qagplus.documents import html, markup, read_document
from qagplus.errors import InvalidInputError
from qagplus.passage import clean_passage
from tests.qagplus.passage.samples import EXAMPLES, paragraphs, passage, wrapped


def body(name):
    return "\n".join(f"<p>{wrapped(escape(line), 60, break_on_hyphens=False)}</p>" for line in paragraphs(name))


def site(article):
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "News", "Shop", "Visit", "About"))
    return (
        f'<!DOCTYPE html><html><head><title>Museum</title><script>let a = "the code"</script></head><body>'
        f'<div class="menu"><ul>{menu}</ul></div><article>{article}</article>'
        f'<div id="comments"><p>What a lovely story that was.</p></div><footer>All rights reserved.</footer></body>'
    )


def read(source):
    return clean_passage(html.read(source.encode()))


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_bare_page_and_a_site_give_the_same_passage(name):
    assert read(body(name)) == passage(name)
    assert read(site("<h1>The Title</h1>" + body(name))) == "The Title\n\n" + passage(name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_from_standard_input(encoding):
    assert read_document(site(body("narrative")).encode(encoding)) == passage("narrative")


@pytest.mark.parametrize("page", [str, site])
@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<p>The <b>sa</b>lt <i>is</i> <a href=x>here</a>.</p>", "The salt is here."),
        (
            '<p>It sold.<sup><a href="#n">[1]</a></sup> It went far.[2][3] It did.<sup>4</sup>',
            "It sold. It went far. It did.",
        ),
        ("<p>It has 10<sup>6</sup> m<sup>2</sup> of CO<sub>2</sub>.</p>", "It has 10⁶ m² of CO2."),
        ("<p>Bring these:</p><ul><li><p>a towel</p><li>the soap</ul>", "Bring these:\n\n• a towel\n\n• the soap"),
        ("<table><tr><th>Day<th>Price<tr><td>Monday<td>£2</table>", "Day | Price\n\nMonday | £2"),
        ("<p>It is <del>not </del>so<!-- note --> now.</p><p hidden>It is secret.</p>", "It is so now."),
    ],
)
def test_elements(page, source, text):
    around = body("archaeology"), body("narrative")
    assert read(page(source.join(around))) == f"{passage('archaeology')}\n\n{text}\n\n{passage('narrative')}"


def test_wrapped_text_in_a_layout_table():
    source = f"<table><tr><td></td><td><pre>{wrapped(EXAMPLES['archaeology'], 72)}</pre></td></tr></table>"
    assert read(source) == passage("archaeology")


def test_nesting_that_would_cut_the_text_short_is_refused():
    with pytest.raises(InvalidInputError, match="nested"):
        read("<p>The start.</p>" + "<div>" * 3000 + "The end.")


def test_size_limit():
    with pytest.raises(InvalidInputError, match="10 MB"):
        html.read(bytes(markup.MAX_MARKUP_BYTES + 1))


@settings(derandomize=True, deadline=None)
@given(st.text("ab <>&;\"'é“\n]!-"))
def test_escaped_text_comes_back(text):
    assert markup.flatten(markup.parse(f"<p>{escape(text)}</p>")) == " ".join(text.split())
