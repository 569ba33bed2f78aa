"""Turns plain text into HTML that shows it as it is."""

import html
from collections.abc import Iterable


def inline(text: str) -> str:
    # Anki, Canvas and GIFT each read some [words] as commands.
    return html.escape(text.strip(), quote=False).replace("[", "&#91;").replace("\n", "<br/>")


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{inline(text)}</p>" for text in texts)
