import errno
import subprocess
import sys
from pathlib import Path

import pytest

from qagplus.errors import InvalidInputError
from qagplus.formats import FORMATS, Export, ExportFile, export, format_for, save
from qagplus.v1.common_pb2 import Quiz
from tests.qagplus.formats.quizzes import awkward_quiz, quiz_saying

TWO_FILES = Export([ExportFile("", b"sheet"), ExportFile("-key", b"key")])


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, qagplus.formats.text; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"google.protobuf", "reportlab", "docx", "genanki", "lxml"} & set(loaded)


def test_every_format_has_its_own_suffix():
    assert [format_for(Path(f"Unit 1.2{format.suffix.upper()}")) for format in FORMATS.values()] == list(FORMATS)
    with pytest.raises(InvalidInputError, match=r"quiz\.xyz.*\.pdf"):
        format_for(Path("quiz.xyz"))


@pytest.mark.parametrize("format", FORMATS)
def test_control_characters_and_an_empty_quiz_are_no_trouble(format):
    for quiz in (quiz_saying("Page\fbreak\x00 and \x1b[2J escape\uffff."), Quiz(passage="Short.")):
        before = str(quiz)
        main = export(quiz, format).files[0]
        assert main.tag == ""
        assert FORMATS[format].binary or not set(main.data.decode()) & set("\f\x00\x1b")
        assert str(quiz) == before


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("aiken", {}, "no format 'aiken'"),
        ("pdf", {"versions": 0}, "from 1 to 4"),
        ("pdf", {"versions": 5}, "from 1 to 4"),
        ("pdf", {"paper": "a0"}, "a4, letter"),
        ("moodle", {"versions": 2}, "printable formats"),
    ],
)
def test_bad_options_are_refused(format, options, message):
    with pytest.raises(InvalidInputError, match=message):
        export(awkward_quiz(), format, **options)


def test_a_faulty_quiz_is_not_exported():
    quiz = awkward_quiz()
    quiz.items[2].options[0].correct = True
    with pytest.raises(InvalidInputError, match="Item 3"):
        export(quiz, "gift")


def test_save_puts_the_tag_before_the_suffix(tmp_path):
    paths = save(TWO_FILES, tmp_path / "unit 1.2.pdf")
    assert [(path.name, path.read_bytes()) for path in paths] == [
        ("unit 1.2.pdf", b"sheet"),
        ("unit 1.2-key.pdf", b"key"),
    ]
    assert set(tmp_path.iterdir()) == set(paths)


def test_a_full_disk_leaves_the_old_files_as_they_were(tmp_path, monkeypatch):
    old = {tmp_path / "quiz.pdf": "old sheet", tmp_path / "quiz-key.pdf": "old key"}
    for path, text in old.items():
        path.write_text(text)

    def write_until_full(path, data):
        path.write_text("half")
        if data == b"key":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(InvalidInputError, match="No space left"):
        save(TWO_FILES, tmp_path / "quiz.pdf")
    assert {path: path.read_text() for path in tmp_path.iterdir()} == old


@pytest.mark.parametrize(("name", "message"), [("", "it is a folder"), ("absent/quiz.pdf", "No such file")])
def test_a_path_that_cannot_be_written_is_named(tmp_path, name, message):
    with pytest.raises(InvalidInputError, match=message):
        save(TWO_FILES, tmp_path / name)
