"""Keeps what the models gave, so that experiments share it and a stopped or enlarged run resumes."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from qagplus.errors import QagError

_MODEL_FILES = ("config.json", "*.safetensors", "pytorch_model*.bin")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def seed_of(*parts: object) -> int:
    return int(digest(*parts)[:15], 16)


def identity(model: str | Path | None) -> str:
    """A hash of a model's file or folder, so that one retrained in place counts as another; or else its name."""
    path = Path(model or "")
    if not model or not path.exists():
        return str(model or "")
    files = sorted(file for pattern in _MODEL_FILES for file in path.glob(pattern)) if path.is_dir() else [path]
    return digest(*(_file_digest(file, file.stat().st_mtime_ns) for file in files))[:12]


@cache
def _file_digest(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: tuple, make: Callable[[], bytes]) -> bytes:
        """`key` holds everything that the value depends on."""
        name = digest(*key)
        if rows := self._database.execute("SELECT value FROM made WHERE key = ?", (name,)).fetchall():
            return rows[0][0]
        value = make()
        self._database.execute("INSERT OR IGNORE INTO made VALUES (?, ?)", (name, value))
        return value


@contextmanager
def opened(folder: Path) -> Iterator[Cache]:
    """Each value is committed on its own, and several runs may have the folder open."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "cache.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS made (key TEXT PRIMARY KEY, value BLOB NOT NULL)")
            yield Cache(database)
    except sqlite3.Error as error:
        raise QagError(f"Could not use {path}: {error}") from error
