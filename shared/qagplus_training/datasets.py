"""Reads training data: SQuAD and MRQA sets, exam items, multiple-choice items, and questions with free-text answers."""

import hashlib
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from qagplus.errors import InvalidInputError
from qagplus.sentences import Span
from qagplus_training.records import as_text, expecting, read_records
from qagplus_training.settings import TrainingSettings
from qagplus_training.squad import Context, Question, contexts_in, holds_contexts, report_unanswered

_FORMS = "SQuAD or MRQA data, an exam item or a multiple-choice item"


@dataclass(frozen=True)
class Example:
    question: str
    answer: Span
    options: tuple[str, ...] = ()
    """The key, then the wrong options. Exam items alone have them."""


@dataclass(frozen=True)
class Part:
    """The raw material of an item that does not start from a question."""

    task: str
    sentence: str
    text: str
    options: tuple[str, ...]


@dataclass
class Paragraph:
    text: str
    examples: list[Example] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    # Out of the repr, by which the runs that do not read it know their checkpoints.
    choices: list[tuple[str, tuple[str, ...]]] = field(default_factory=list, repr=False)
    """Multiple-choice items, which have no span: a question, and its options with the key first."""


def paragraph_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_files(settings: TrainingSettings) -> list[tuple[Path, list[Paragraph]]]:
    """Each file of the training data, with its paragraphs."""
    known = {
        paragraph_id(found.text): found.text for path in settings.paragraphs for found in read_paragraphs(path, {})
    }
    return [(path, read_paragraphs(path, known)) for path in settings.data]


def training_paragraphs(settings: TrainingSettings) -> list[Paragraph]:
    """Every paragraph that has examples, in seeded order, once an epoch."""
    files = [(path, [each for each in found if each.examples or each.parts]) for path, found in read_files(settings)]
    paragraphs = [each for _, found in files for each in found]
    if not paragraphs:
        raise InvalidInputError("The data holds no question whose answer stands in its paragraph")
    for path in (path for path, found in files if not found):
        print(f"Leaving out {path}: it holds no question whose answer stands in its paragraph", file=sys.stderr)
    shuffler = random.Random(settings.seed)
    return [found for _ in range(settings.epochs) for found in shuffler.sample(paragraphs, len(paragraphs))]


def read_paragraphs(path: Path, known: dict[str, str]) -> list[Paragraph]:
    """`known` gives the text of paragraphs that the file names by hash."""
    paragraphs: dict[str, Paragraph] = {}
    questions: list[Question] = []

    def paragraph(text: str) -> Paragraph:
        return paragraphs.setdefault(text, Paragraph(text))

    for place, record in read_records(path):
        with expecting(place, _FORMS):
            if holds_contexts(record):
                for context in contexts_in(record):
                    paragraph(context.text).examples += _examples(context)
                    questions += context.questions
            elif "options" in record and "task" not in record:
                paragraph(as_text(record["passage"])).choices.append(_choice(record, place))
            else:
                _add_example(paragraph(_passage(record, known)), record)
    report_unanswered(path, questions)
    return list(paragraphs.values())


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    return [record for _, record in read_records(path)]


def _examples(context: Context) -> list[Example]:
    return [Example(_as_sentence(each.text), each.answers[0]) for each in context.questions if each.answers]


def _choice(line: dict[str, Any], place: str) -> tuple[str, tuple[str, ...]]:
    options, key = line["options"], line["answer"]
    if not isinstance(options, list) or len(options) < 2:
        raise InvalidInputError(f"{place} needs a list of two or more options")
    # A text such as "2" could be an index or an option.
    if isinstance(key, bool) or key not in range(len(options)):
        raise InvalidInputError(f"{place} needs as its answer the key's index, a number from 0 to {len(options) - 1}")
    texts = [as_text(str(each) if isinstance(each, int | float) else each) for each in options]
    return as_text(line["question"]), (texts.pop(int(key)), *texts)


def _passage(line: dict[str, Any], known: dict[str, str]) -> str:
    if "passage" in line or "p" not in line:
        text = as_text(line["passage"])
        return text if "p" in line else " ".join(text.split())
    if line["p"] not in known:
        raise InvalidInputError(f"Paragraph {line['p']} of {line['source']} is missing: add it with --paragraphs")
    return known[line["p"]]


def _add_example(paragraph: Paragraph, line: dict[str, Any]) -> None:
    if "task" in line:
        paragraph.parts.append(
            Part(line["task"], line.get("sentence", ""), line["text"], tuple(line.get("options", ())))
        )
    answer = str(line.get("span") or line.get("answer", "")).rstrip(".")
    if answer and (start := paragraph.text.find(answer)) >= 0:
        options = tuple(map(as_text, [line["key"]] + line["wrong"])) if "wrong" in line else ()
        question = _as_sentence(as_text(line["question"]))
        paragraph.examples.append(Example(question, Span(start, start + len(answer)), options))


def _as_sentence(question: str) -> str:
    """Search queries, as in Natural Questions, have no capital and no question mark."""
    question = question.strip().rstrip("?. ")
    return f"{question[:1].upper()}{question[1:]}?"
