"""Runs a reader in a process of its own.

A small file can make a parser use any amount of time or memory, and PDFium may not be called from two threads.
"""

import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from qagplus.errors import InvalidInputError, QagError
from qagplus.passage.cleaning import check_length

MAX_SECONDS = 60
MAX_MEMORY_BYTES = 2**30

_REFUSED = 65
_BROKEN_INSTALL = 69


def read_isolated(kind: str, data: bytes) -> str:
    """What `read` in the module `kind` returns for `data`."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve({kind!r}, {MAX_MEMORY_BYTES})"]
    try:
        # A parser's warnings can quote the document, so they go nowhere.
        child = subprocess.run(
            command, input=data, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, timeout=MAX_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise InvalidInputError(f"The file takes longer to read than the limit of {MAX_SECONDS} seconds.") from None
    if child.returncode == 0:
        return child.stdout.decode()
    if child.returncode == _REFUSED:
        raise InvalidInputError(child.stdout.decode())
    if child.returncode == _BROKEN_INSTALL:
        raise QagError(child.stdout.decode())
    raise InvalidInputError(
        f"The file is damaged, or needs more memory to read than the limit of {MAX_MEMORY_BYTES // 2**20:,} MB."
    )


def _serve(kind: str, memory_bytes: int) -> None:
    try:
        reader = import_module(f"qagplus.documents.{kind}")
    except ImportError as error:
        _reply(f"The {kind} reader is not fully installed: {error}.", _BROKEN_INSTALL)
    _limit_memory(memory_bytes)
    try:
        text = reader.read(sys.stdin.buffer.read())
        check_length(len(text))
    except InvalidInputError as error:
        _reply(str(error), _REFUSED)
    _reply(text, 0)


def _reply(text: str, status: int) -> NoReturn:
    sys.stdout.buffer.write(text.encode(errors="ignore"))
    sys.exit(status)


def _limit_memory(memory_bytes: int) -> None:
    # Windows has no such limits, and macOS may refuse this one.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
