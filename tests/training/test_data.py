import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qagplus.cli import main
from qagplus.errors import InvalidInputError
from qagplus_training.datasets import read_paragraphs
from qagplus_training.squad import contexts_in

HEADER = {"header": {"dataset": "Bees", "split": "dev"}}
TEXT = "Zoë keeps bees\u2028in hive {}."


def mrqa_line(text, answer, start=None):
    start = text.index(answer) if start is None else start
    detected = {"text": answer, "char_spans": [[start, start + len(answer) - 1]]}
    return {"context": text, "qas": [{"qid": "q", "question": "What?", "detected_answers": [detected]}]}


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def mrqa(numbers):
    return lines(HEADER, *(mrqa_line(TEXT.format(number), "bees") for number in numbers))


def squad(numbers, **style):
    pair = {"id": "q", "question": "What?", "answers": [{"text": "bees", "answer_start": 10}]}
    paragraphs = [{"context": TEXT.format(number), "qas": [pair]} for number in numbers]
    return json.dumps({"version": "1.1", "data": [{"title": "", "paragraphs": paragraphs}]}, **style)


def hub_export(numbers):
    pair = {"question": "What?", "answers": {"text": ["bees"], "answer_start": [10]}}
    return lines(*(pair | {"context": TEXT.format(number)} for number in numbers))


SAVED = {
    "mrqa": mrqa([0, 1]).encode(),
    "gzipped": gzip.compress(mrqa([0, 1]).encode()),
    "no header": mrqa([0, 1]).partition("\n")[2].encode(),
    "joined": mrqa([0]).encode("utf-8-sig") + mrqa([1]).encode("utf-8-sig"),
    "windows": ("\n" + mrqa([0, 1])).replace("\n", "\r\n\r\n").encode("utf-16"),
    "squad": squad([0, 1]).encode(),
    "indented": squad([0, 1], indent=2).encode("utf-8-sig"),
    "hub export": hub_export([0, 1]).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_examples_whatever_the_file_is_called(form, tmp_path):
    (tmp_path / "data.gz").write_bytes(SAVED[form])
    paragraphs = read_paragraphs(tmp_path / "data.gz", {})
    found = [(each.text, [example.answer.of(each.text) for example in each.examples]) for each in paragraphs]
    assert found == [(TEXT.format(0), ["bees"]), (TEXT.format(1), ["bees"])]


PIECES = st.lists(st.sampled_from(["<P> ", "</P> ", '<Th colspan="2"> ', "[PAR] ", "é ", "𝄞 ", "a < b "]), max_size=6)


@given(PIECES, PIECES, PIECES)
def test_an_answer_keeps_its_place_when_markup_is_removed(before, inside, after):
    answer = f"first {''.join(inside)}last"
    (context,) = contexts_in(mrqa_line(f"{''.join(before)}{answer} {''.join(after)}", answer))
    kept = "".join(piece for piece in inside if piece[0] not in "<[")
    assert context.questions[0].answers[0].of(context.text) == f"first {kept}last"
    assert ">" not in context.text and "[" not in context.text


def test_an_mrqa_answer_takes_the_contexts_case_and_one_out_of_place_is_left_out():
    ((right,),) = [each.questions for each in contexts_in(mrqa_line("In Rome.", "rome", 3))]
    ((wrong,),) = [each.questions for each in contexts_in(mrqa_line("In Rome.", "Rome", 1))]
    assert (right.answers, wrong.answers) == (((3, 7),), ())


CHOICE = {"passage": "Hive 1 has 2 queens.", "question": "Hives hold", "options": ["wax", "queens"], "answer": 1}


def test_the_index_of_a_key_is_not_taken_for_an_answer(tmp_path):
    (tmp_path / "items.jsonl").write_text(lines(CHOICE))
    (paragraph,) = read_paragraphs(tmp_path / "items.jsonl", {})
    assert (paragraph.examples, paragraph.choices) == ([], [("Hives hold", ("queens", "wax"))])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (mrqa([0, 1]).encode()[:-20], "Line 3 of .* is not JSON"),
        (squad([0], indent=1).replace('"What?"', "What?").encode(), "Line 12 of .* is not JSON"),
        (gzip.compress(mrqa([0]).encode())[:-12], "unfinished gzip"),
        (lines(mrqa_line("Zoë", "Zoë")).encode("cp1252"), "save it as UTF-8"),
        (b"[" * 100_000, "nested too deeply|not JSON"),
        (lines(HEADER, {"context": "Bees."}).encode(), "Line 2 of .* the field 'qas' is missing"),
        (b'{"context": "\\ud83d", "qas": []}', "wrong kind"),
        (lines(CHOICE | {"answer": "B"}).encode(), "a number from 0 to 1"),
        (lines(CHOICE | {"answer": -1}).encode(), "a number from 0 to 1"),
        (lines(CHOICE | {"options": "ab"}).encode(), "a list of two or more"),
    ],
    ids=range(10),
)
def test_a_bad_file_gets_a_message_that_names_the_cause(content, cause, tmp_path):
    (tmp_path / "data.jsonl").write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause):
        read_paragraphs(tmp_path / "data.jsonl", {})


def split(folder, data=None, dev=None, seed=0):
    """The contexts of each part, which the two files of a part must agree on."""
    folder.mkdir()
    arguments = ["data", "-o", str(folder), "--seed", str(seed)]
    for name, content, flag in (("data", data, []), ("dev", dev, ["--dev"])):
        if content:
            (folder / name).write_text(content, encoding="utf-8")
            arguments += [*flag, str(folder / name)]
    assert main(arguments) == 0
    parts = []
    for part in ("train", "validation", "test"):
        parts.append(json.loads((folder / f"{part}-contexts.json").read_bytes()))
        assert parts[-1] == [paragraph.text for paragraph in read_paragraphs(folder / f"{part}.json", {})]
    return [set(part) for part in parts]


def test_one_set_is_cut_60_20_20_by_seed_alone(tmp_path):
    parts = split(tmp_path / "a", mrqa([*range(20), 3]))
    assert [len(part) for part in parts] == [12, 4, 4]
    assert len(set.union(*parts)) == 20
    assert split(tmp_path / "b", squad(reversed(range(20)))) == parts
    assert split(tmp_path / "c", mrqa(range(20)), seed=1) != parts


def test_a_dev_set_is_halved_and_kept_out_of_training(tmp_path, capsys):
    train, validation, test = split(tmp_path / "a", squad(range(5)), mrqa(range(4, 10)))
    assert train == {TEXT.format(number) for number in range(4)}
    assert (len(validation), len(test), len(validation | test)) == (3, 3, 6)
    assert "because --dev has them: 1" in capsys.readouterr().err
    assert split(tmp_path / "b", dev=mrqa(range(4, 10))) == [set(), validation, test]


def test_mrqa_is_written_as_squad(tmp_path):
    split(tmp_path / "a", mrqa([0, 1]), mrqa([2, 3]))
    assert json.loads((tmp_path / "a" / "train.json").read_bytes()) == json.loads(squad([0, 1]))


def test_a_users_own_file_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "train.json").write_text(squad(range(5)))
    assert main(["data", str(tmp_path / "train.json"), "-o", str(tmp_path)]) == 2
    assert "would be overwritten" in capsys.readouterr().err
    (tmp_path / "dev.json").write_text(squad(range(2)))
    assert main(["data", "--dev", str(tmp_path / "dev.json"), "-o", str(tmp_path)]) == 2
    assert (tmp_path / "train.json").read_text() == squad(range(5))
