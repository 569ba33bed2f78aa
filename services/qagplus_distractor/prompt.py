"""The text that the writer reads and writes, in training and in service."""

import re

SEPARATOR = ";"
WRONG_LABEL = "Wrong:"


def paragraph_prompt(paragraph: str) -> str:
    return f"Reading test with believable wrong answers\n\n{paragraph}\n\n"


def item_prompt(answer: str, question: str, reworded: bool) -> tuple[str, str, str]:
    """The text before the question, the question, and the text after it."""
    return f"Evidence: {answer}\nQuestion:", f" {question}\n", "Reworded:" if reworded else "Correct:"


def key_line(key: str) -> str:
    return f" {key}\n{WRONG_LABEL}"


def wrong_line(wrong: list[str]) -> str:
    return SEPARATOR.join(f" {option}" for option in wrong) + "\n"


def listed(text: str) -> list[str]:
    """The entries of such a line that the writer finished."""
    line, end, _ = text.partition("\n")
    return re.split(f"[{SEPARATOR}\n]", line + end)[:-1]
