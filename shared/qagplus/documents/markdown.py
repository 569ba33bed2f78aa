"""Reads the prose of a Markdown file."""

import re

from markdown_it import MarkdownIt

from qagplus.documents import markup
from qagplus.documents.text import decode
from qagplus.passage.lines import HEADER_FIELD

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\s*\n(?=[\w-]+ ?[:=]).*?\n(?:\1|\.\.\.)\s*\n", re.S)
_FOOTNOTE = re.compile(r"^\[\^[\w-]+\]:.*|\[\^[\w-]+\]", re.M)


def read(data: bytes) -> str:
    markup.check_size(data)
    source = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", decode(data)))
    # In a reading passage, indented text is a paragraph far more often than code.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(source)
    has_blank_lines = sum(token.type == "paragraph_open" and token.level == 0 for token in tokens) > 1
    for token in tokens:
        # Here a line break may end a paragraph or a header, as it does in plain text.
        if not has_blank_lines or HEADER_FIELD.match(token.content):
            for child in token.children or []:
                if child.type == "softbreak":
                    child.type = "hardbreak"
    return markup.flatten(markup.parse(parser.renderer.render(tokens, parser.options, {})))
