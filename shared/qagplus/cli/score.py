"""qagplus score"""

import argparse
import json
from typing import Any

from qagplus.cli.connection import add_connection_options, connected
from qagplus.cli.output import read_bytes
from qagplus.errors import InvalidInputError

_MAX_BYTES = 256 * 2**20
_AT_ONCE = 4


def add_to(commands: Any) -> None:
    parser = commands.add_parser("score", help="have the answer model read your own items")
    parser.add_argument(
        "items", metavar="ITEMS.jsonl", help='lines of {"passage", "question", "options"}; - reads standard input'
    )
    parser.add_argument(
        "--model",
        metavar="NAME",
        help="the name or folder of a Flan-T5, BERT, RoBERTa, ALBERT, ELECTRA or DeBERTa-v3 model "
        "(default: google/flan-t5-large)",
    )
    parser.add_argument("--without-passage", action="store_true", help="let the model guess, to find guessable items")
    add_connection_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    """Prints a line for each item, in order. One that the scorer refuses has `error` in place of `probabilities`."""
    from concurrent.futures import ThreadPoolExecutor

    from tqdm import tqdm

    from qagplus.documents.text import decode

    if options.model and options.server:
        raise InvalidInputError("A running server has its own model: leave out --model or --server")
    lines = decode(read_bytes(options.items, _MAX_BYTES)).split("\n")
    items = [_parsed(line, number) for number, line in enumerate(lines, 1) if line.strip()]
    if not items:
        raise InvalidInputError("There are no items to score")

    def scored(item: dict[str, Any]) -> dict[str, Any]:
        result = {"id": item["id"]} if "id" in item else {}
        try:
            answer = client.score("" if options.without_passage else item["passage"], item["question"], item["options"])
        except InvalidInputError as error:
            return result | {"error": str(error)}
        result["probabilities"] = [round(probability, 7) for probability in answer.probabilities]
        if answer.excerpts:
            result["excerpts"] = [{"start": span.start, "end": span.end} for span in answer.excerpts]
        return result

    refused = 0
    # The client closes first, which ends the calls that the pool would otherwise wait for.
    with ThreadPoolExecutor(_AT_ONCE) as pool, connected(options, scorer_only=True) as client:
        for result in tqdm(pool.map(scored, items), "Scoring", len(items), leave=False, disable=None):
            refused += "error" in result
            print(json.dumps(result), flush=True)
    if refused:
        raise InvalidInputError(f"The scorer refused {refused} of {len(items)} items; their lines say why")
    return 0


def _parsed(line: str, number: int) -> dict[str, Any]:
    try:
        item = json.loads(line)
        if not isinstance(item["options"], list):
            raise TypeError
        "".join([item["passage"], item["question"], *item["options"]]).encode()
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InvalidInputError(
            f'Line {number} is not a JSON object with the texts "passage" and "question" and a list of texts "options"'
        ) from error
    return item
