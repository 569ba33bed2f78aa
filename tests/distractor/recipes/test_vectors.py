import gzip

import numpy as np
import pytest
from gensim import downloader
from gensim.models import KeyedVectors

from qagplus.errors import InvalidInputError, QagError
from qagplus_distractor.recipes.vectors import WordVectors, word2vec_file


def saved(path, binary):
    vectors = KeyedVectors(2)
    vectors.add_vectors(["café", "tea", "Coal", "####", "the"], np.array([[1, 0], [0.8, 0.6], [0, 1], [1, 1], [-9, 0]]))
    vectors.save_word2vec_format(str(path), binary=binary)
    return path


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    """Stands in for gensim-data, which has one model."""
    asked = []

    def load(name, return_path):
        asked.append(name)
        if name != "drinks-2":
            raise ValueError("Incorrect model/corpus name")
        (tmp_path / name).mkdir()
        return str(saved(tmp_path / name / f"{name}.gz", binary=True))

    monkeypatch.setattr(downloader, "load", load)
    monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path))
    return asked


@pytest.mark.parametrize("name", ["vectors", "vectors.gz"])
@pytest.mark.parametrize("binary", [True, False])
def test_both_formats_give_the_cosine_of_mean_vectors(tmp_path, name, binary):
    similarity = WordVectors.of_word2vec(word2vec_file(str(saved(tmp_path / name, binary)))).similarity
    assert similarity("The Café", "tea, unknown") == pytest.approx(0.8)
    assert similarity("café Coal", "1914") == pytest.approx(1)
    assert similarity("tea", "unknown") == 0


def test_windows_line_ends_change_nothing(tmp_path):
    path = saved(tmp_path / "vectors.txt", binary=False)
    path.write_bytes(path.read_bytes().replace(b"\n", b" \r\n"))
    assert WordVectors.of_word2vec(path).similarity("café", "tea") == pytest.approx(0.8)


@pytest.mark.parametrize(
    "content",
    [b"", b"tea 1 2\n", b"3 2\ntea 1 2\n", b"3 2\ntea \0\0", b"9999999999999 2\ntea 1 2\n", gzip.compress(b"1 2\n")],
)
def test_a_damaged_file_is_refused(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(InvalidInputError, match="word2vec's text or binary format"):
        WordVectors.of_word2vec(tmp_path / "vectors")


def test_a_name_is_downloaded_once_and_a_missing_file_never(downloads):
    assert word2vec_file("drinks-2") == word2vec_file("drinks-2")
    with pytest.raises(InvalidInputError, match="no file of word vectors"):
        word2vec_file("absent.bin")
    with pytest.raises(QagError, match="could not be downloaded"):
        word2vec_file("absent")
    assert downloads == ["drinks-2", "absent"]
