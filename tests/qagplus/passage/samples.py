"""The example passages, and other ways to lay them out."""

import textwrap
from pathlib import Path

EXAMPLES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted((Path(__file__).parents[3] / "examples").glob("*.txt"))
}


def paragraphs(name):
    return [line for line in EXAMPLES[name].splitlines() if line]


def passage(name):
    return "\n\n".join(paragraphs(name))


def wrapped(text, width, **options):
    return "\n".join(textwrap.fill(line, width, **options) for line in text.split("\n"))
