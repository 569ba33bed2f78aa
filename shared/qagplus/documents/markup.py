"""Flattens HTML to text. Markdown and DOCX are converted to HTML and pass through here too."""

import re

from lxml import etree, html

from qagplus.documents.notes import raised, without_note_marks
from qagplus.errors import InvalidInputError

MAX_MARKUP_BYTES = 10 * 2**20

_UNSPOKEN = (
    "//title | //script | //style | //noscript | //template | //svg | //nav | //button | //select | //del | //s"
    " | //pre[code] | //sup[.//a] | //a[sup and not(normalize-space(text()))] | //*[@hidden]"
)
_BLOCKS = re.compile(
    r"p|div|h[1-6]|li|ul|ol|d[ltd]|blockquote|pre|table|caption|t[rdh]|hr|section|article|main|header|footer|aside"
    r"|figure|figcaption|address|center|details|summary"
)
_LONGEST_DATUM = 80
# Source line breaks are only white space, so real ones need another character until the end.
_BREAK = "\u2028"


def check_size(data: bytes) -> None:
    if len(data) > MAX_MARKUP_BYTES:
        raise InvalidInputError(f"The file is larger than the limit of {MAX_MARKUP_BYTES // 2**20} MB for markup.")


def parse(source: str) -> html.HtmlElement:
    """The document, without the elements that are no part of its prose."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    source = re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", " ", source)
    root = html.document_fromstring(source.encode() + b"<p>", parser=parser)
    if parser.error_log.filter_from_fatals():
        raise InvalidInputError("The file's markup is too deeply nested to read to its end.")
    drop(root, _UNSPOKEN)
    for element in root.xpath("//sup"):
        element.text = raised(element.text_content())
        del element[:]
    etree.strip_tags(root, "sup")
    return root


def drop(root: html.HtmlElement, xpath: str) -> None:
    for element in root.xpath(xpath):
        if element is not root:
            element.drop_tree()


def flatten(root: html.HtmlElement) -> str:
    """A blank line between blocks and a line break for each <br>."""
    _join_data_cells(root)
    _number_items(root)
    for preformatted in root.iter("pre"):
        preformatted.text = preformatted.text_content().replace("\n", _BREAK)
        del preformatted[:]
    pieces = []
    marker = ""
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if _BLOCKS.fullmatch(element.tag):
            pieces.append(2 * _BREAK)
        if element.tag == "br" and event == "start":
            pieces.append(_BREAK)
        if element.tag == "li":
            marker = element.get("marker", "• ") if event == "start" else ""
        text = (element.text if event == "start" else element.tail) or ""
        if marker and text.strip():
            text, marker = marker + text, ""
        pieces.append(text)
    lines = "\n".join(" ".join(line.split()) for line in "".join(pieces).split(_BREAK))
    return without_note_marks(re.sub(r"\n{3,}", "\n\n", lines).strip())


def _join_data_cells(root: html.HtmlElement) -> None:
    """A row of short cells becomes one line. Long cells are page layout, and hold paragraphs."""
    for row in root.xpath(".//tr[not(.//tr)]"):
        cells = [" ".join(flatten(cell).split()) for cell in row]
        if len(cells) > 1 and max(map(len, cells)) <= _LONGEST_DATUM:
            del row[:]
            row.text = " | ".join(filter(None, cells))


def _number_items(root: html.HtmlElement) -> None:
    for ordered in root.iter("ol"):
        start = ordered.get("start", "")
        for number, item in enumerate(ordered.findall("li"), int(start) if start.isdecimal() else 1):
            item.set("marker", f"{number}. ")
