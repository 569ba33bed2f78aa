"""qagplus generate"""

import argparse
import sys
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qagplus import formats, limits
from qagplus.cli.connection import add_connection_options, connected
from qagplus.cli.output import add_output_options, chosen_format, read_bytes, write_quiz
from qagplus.errors import InvalidInputError, QagError, UnauthenticatedError, UnavailableError
from qagplus.exams import EXAMS

if TYPE_CHECKING:
    from qagplus.client import Client
    from qagplus.v1.common_pb2 import Item, Quiz


def add_to(commands: Any) -> None:
    parser = commands.add_parser("generate", help="write a quiz on a passage")
    parser.add_argument(
        "file", metavar="FILE", help="text, Markdown, HTML, DOCX or PDF; a folder; or - for standard input"
    )
    parser.add_argument("-n", "--count", type=int, default=10, metavar="N", help="how many items (default: 10)")
    parser.add_argument("--difficulty", choices=["easy", "medium", "hard"], default="medium")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives another quiz (default: 0)")
    parser.add_argument("--avoid", action="append", default=[], metavar="QUIZ.json", help="repeat no item of this quiz")
    add_mix_options(parser)
    add_output_options(parser)
    add_connection_options(parser)
    parser.set_defaults(run=run)


def add_mix_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--exam", choices=EXAMS, default="", help="follow this exam's mix of types and its wording")
    parser.add_argument(
        "--types",
        type=lambda text: [name.strip() for name in text.split(",")],
        default=[],
        metavar="A,B",
        help=f"item types to mix: {', '.join(sorted({name for exam in EXAMS.values() for name in exam.mix}))}",
    )
    parser.add_argument(
        "--recipe",
        choices=["verified", "paper", "baseline"],
        default="verified",
        help="how wrong options are made; only the default is checked",
    )
    parser.add_argument("--vectors", metavar="NAME", help="for the paper recipe: a word2vec file or gensim-data name")


def mix_of(options: argparse.Namespace) -> dict[str, Any]:
    return {"types": options.types, "exam": options.exam, "recipe": options.recipe}


def run(options: argparse.Namespace) -> int:
    if not 1 <= options.count <= limits.ITEMS:
        raise InvalidInputError(f"The number of items must be from 1 to {limits.ITEMS}, and is {options.count}")
    if not 0 <= options.seed < 2**64:
        raise InvalidInputError("The seed must be from 0 to 2^64 - 1")
    avoid = [item for path in options.avoid for item in formats.load_quiz(read_bytes(path, limits.MESSAGE_BYTES)).items]
    if Path(options.file).is_dir():
        return _run_folder(options, avoid)
    name = chosen_format(options, options.file, options.output)
    passage = read_passage(options.file)
    live = name == "text" and not options.output
    with connected(options) as client:
        try:
            quiz, status = _stream(client, passage, options, avoid, live), 0
        except _CutShortError as error:
            # What was finished is kept, but never in place of a file that holds a whole quiz.
            quiz, status = error.quiz, 1
            if options.output and options.output.exists():
                options.output = options.output.with_stem(f"{options.output.stem}-partial")
    if not live:
        write_quiz(quiz, name, options, options.output)
    return status


def read_passage(source: str) -> str:
    from qagplus import documents

    return documents.read_document(read_bytes(source, documents.MAX_FILE_BYTES), "" if source == "-" else source)


def _run_folder(options: argparse.Namespace, avoid: list["Item"]) -> int:
    """A quiz for each document. One that has its quiz already is skipped, so a second run resumes the first."""
    from qagplus import documents

    folder, target = Path(options.file), options.output
    if not target or target.resolve() == folder.resolve():
        raise InvalidInputError("A folder of documents needs another folder for the quizzes: add -o FOLDER")
    name = options.format or "json"
    formats.check_export(name, options.versions, options.paper)
    sources = [path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith((".", "~$"))]
    if not any(path.suffix.lower() in documents.SUFFIXES for path in sources):
        raise InvalidInputError(f"{folder} has no documents ({', '.join(documents.SUFFIXES)})")
    target.mkdir(parents=True, exist_ok=True)
    failures = 0
    with ExitStack() as stack:
        client = cache(lambda: stack.enter_context(connected(options)))
        for source in sources:
            path = target / f"{source.name}{formats.FORMATS[name].suffix}"
            if path.exists() or source.suffix.lower() not in documents.SUFFIXES:
                print(
                    f"{source.name}: skipped, {'done already' if path.exists() else 'not a document'}", file=sys.stderr
                )
                continue
            try:
                passage = read_passage(str(source))
                write_quiz(_stream(client(), passage, options, avoid, live=False), name, options, path)
            except (UnavailableError, UnauthenticatedError):
                raise
            except (QagError, OSError) as error:
                failures += 1
                print(f"{source.name}: {error}", file=sys.stderr)
    return int(failures > 0)


class _CutShortError(QagError):
    def __init__(self, quiz: "Quiz") -> None:
        super().__init__(quiz.shortfall)
        self.quiz = quiz


def _stream(client: "Client", passage: str, options: argparse.Namespace, avoid: list["Item"], live: bool) -> "Quiz":
    """With `live`, prints each item as it arrives, and the key at the end."""
    from tqdm import tqdm

    from qagplus.client import add_event
    from qagplus.formats.text import item_text, key_text
    from qagplus.v1.common_pb2 import Quiz

    quiz, cut_short = Quiz(), False
    events = client.stream(
        passage, options.count, difficulty=options.difficulty, seed=options.seed, avoid=avoid, **mix_of(options)
    )
    layout = "Writing items {bar} {n}/{total} [{elapsed}]"
    with closing(events), tqdm(total=options.count, bar_format=layout, leave=False, disable=None) as bar:
        try:
            for event in events:
                add_event(quiz, event)
                if event.HasField("progress"):
                    bar.update(event.progress.accepted - bar.n)
                elif event.HasField("item") and live:
                    bar.write(item_text(len(quiz.items), event.item) + "\n", sys.stdout)
                    sys.stdout.flush()
        except QagError as error:
            if not quiz.items:
                raise
            cut_short, quiz.shortfall = True, f"Stopped after {len(quiz.items)} of {options.count} items: {error}"
    if not quiz.items:
        raise QagError(quiz.shortfall)
    if live:
        print(key_text(quiz), flush=True)
    for note in filter(None, (quiz.substitution, quiz.shortfall)):
        print(note, file=sys.stderr)
    if cut_short:
        raise _CutShortError(quiz)
    return quiz
