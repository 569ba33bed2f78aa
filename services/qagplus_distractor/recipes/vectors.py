"""The word vectors whose similarity sets the paper's difficulty."""

import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from qagplus.errors import InvalidInputError, QagError
from qagplus_distractor.recipes.gpt2 import telling_words
from qagplus_serving.runtime.checkpoint import Vocabulary

try:
    from gensim import downloader, utils
    from gensim.models import KeyedVectors
except ImportError as error:
    raise QagError("The paper recipe needs gensim. Run: pip install gensim") from error

_LONGEST_LINE = 2**20


class WordVectors:
    def __init__(self, vectors: KeyedVectors, entries: Callable[[str], list[str] | list[int]]) -> None:
        """`entries` gives the keys in `vectors` that stand for a word."""
        self._vectors, self._entries = vectors, entries

    @classmethod
    def of_tokens(cls, table: Path, vocabulary: Vocabulary) -> "WordVectors":
        """A language model's embedding table, in which a rare word is the sum of its pieces."""
        rows = np.load(table, mmap_mode="r")
        vectors = KeyedVectors(rows.shape[1])
        vectors.vectors, vectors.index_to_key = np.asarray(rows), list(range(len(rows)))
        return cls(vectors, lambda word: vocabulary.encode(f" {word}"))

    @classmethod
    def of_word2vec(cls, path: Path) -> "WordVectors":
        vectors = _read_word2vec(path)

        def entries(word: str) -> list[str]:
            # The Google News vectors write each digit of a longer number as #.
            return [form for form in (word, word.lower(), re.sub(r"\d", "#", word)) if form in vectors][:1]

        return cls(vectors, entries)

    def similarity(self, first: str, second: str) -> float:
        """The cosine of the two texts' mean vectors, or 0 if one has no known word."""
        left, right = self._keys(first), self._keys(second)
        return float(self._vectors.n_similarity(left, right)) if left and right else 0.0

    def _keys(self, text: str) -> list[str | int]:
        return [key for word in telling_words(text) for key in self._entries(word[0])]


def word2vec_file(source: str) -> Path:
    """`source` is a file, or the name of a gensim-data model, which is downloaded once."""
    if Path(source).is_file():
        return Path(source)
    if not re.fullmatch(r"[\w-]+", source):
        raise InvalidInputError(f"There is no file of word vectors at {source}")
    # The downloader asks the network even for what it already has.
    if (known := Path(downloader.BASE_DIR, source, f"{source}.gz")).is_file():
        return known
    try:
        with redirect_stdout(sys.stderr):
            return Path(downloader.load(source, return_path=True))
    except Exception as error:
        raise QagError(f"{source} is not a file, and could not be downloaded from gensim-data: {error}") from error


def _read_word2vec(path: Path) -> KeyedVectors:
    """Files of both kinds go by any name, and gensim must be told which it has."""
    try:
        with utils.open(str(path), "rb") as file:
            _, size = map(int, file.readline(_LONGEST_LINE).split())
            is_text = re.fullmatch(rb"\S+( [-+.\deE]+){%d}\s*" % size, file.readline(_LONGEST_LINE))
        return KeyedVectors.load_word2vec_format(str(path), binary=not is_text, unicode_errors="replace")
    except (ValueError, EOFError, OSError, MemoryError) as error:
        raise InvalidInputError(
            f"{path} is not in word2vec's text or binary format, or is cut short or too large"
        ) from error
