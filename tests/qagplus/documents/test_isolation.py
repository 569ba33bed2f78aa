import sys

import pytest

from qagplus.documents import isolation, read_document
from qagplus.errors import InvalidInputError


def test_a_refusal_keeps_its_message():
    with pytest.raises(InvalidInputError, match=r"^The PDF is damaged or incomplete\.$"):
        read_document(b"%PDF-1.7 and no more")


def test_time_limit(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_SECONDS", 0)
    with pytest.raises(InvalidInputError, match="limit of 0 seconds"):
        read_document(b"The end.", "end.md")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_memory_limit(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_MEMORY_BYTES", 2**20)
    with pytest.raises(InvalidInputError, match="more memory to read than the limit of 1 MB"):
        read_document(b"The end. " * 1_000_000, "end.md")


def test_modules_in_the_working_folder_are_not_imported(tmp_path, monkeypatch):
    (tmp_path / "markdown_it.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert read_document(b"The *end*.", "end.md") == "The end."
