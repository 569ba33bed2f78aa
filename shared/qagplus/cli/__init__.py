"""The `qagplus` command. Results go to standard output, progress and messages to standard error.

Each subcommand's module has `add_to(commands)`, and imports what it needs only when it runs.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from qagplus.cli import cluster, data, evaluate, export, generate, loadtest, score, serve, train
from qagplus.errors import InvalidInputError, QagError


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"qagplus {version('qagplus')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="qagplus", description="Multiple-choice questions from a reading passage.")
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version and exit"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (generate, export, score, serve, data, train, evaluate, loadtest, cluster):
        module.add_to(commands)
    options = parser.parse_args(arguments)
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return options.run(options) or 0
    except QagError as error:
        print(f"qagplus: {error}", file=sys.stderr)
        return 2 if isinstance(error, InvalidInputError) else 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"qagplus: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
