"""Reads the main text of an HTML page."""

import trafilatura

from qagplus.documents import markup
from qagplus.documents.text import decode

_FEWEST_LINKS_OF_A_SITE = 5


def read(data: bytes) -> str:
    markup.check_size(data)
    page = markup.parse(decode(data))
    markup.drop(page, "//footer | //aside")
    # Picking out the article is a guess that can lose short paragraphs, so it is made only among a site's links.
    if len(page.xpath("//a[@href]")) >= _FEWEST_LINKS_OF_A_SITE:
        article = trafilatura.extract(page, output_format="html", include_comments=False, include_formatting=False)
        if article:
            page = markup.parse(article)
    return markup.flatten(page)
