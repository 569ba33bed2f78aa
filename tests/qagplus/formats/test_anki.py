import re
import tempfile
import time

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest

from qagplus.formats import export, save
from tests.qagplus.formats.exam_quiz import exam_quiz
from tests.qagplus.formats.quizzes import EVIDENCE, PASSAGE, awkward_quiz, shown, words


@pytest.fixture
def import_deck(tmp_path):
    """Imports a quiz with Anki's own importer, and returns every card in the collection."""
    collection = Collection(str(tmp_path / "collection.anki2"))

    def run(quiz):
        [path] = save(export(quiz, "anki"), tmp_path / "deck.apkg")
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
        return [collection.get_card(card) for card in collection.find_cards("", order="c.due")]

    yield run
    collection.close()


def side(markup):
    return shown(re.sub("(?s)<style>.*?</style>", "", markup))


def test_anki_shows_the_item_on_the_front_and_the_key_on_the_back(import_deck):
    quiz = awkward_quiz()
    for card, item, key in zip(import_deck(quiz), quiz.items, "BCBH", strict=True):
        options = {letter: f"{letter}. {option.text}" for letter, option in zip("ABCDEFGH", item.options, strict=False)}
        front = words(" ".join([PASSAGE, item.question, *options.values()]))
        assert side(card.question()) == front
        assert side(card.answer()).startswith(f"{front} {options[key]} Evidence: {EVIDENCE}")
        assert all(option.explanation in side(card.answer()) for option in item.options)
        assert not card.question_av_tags()


def test_an_edited_item_updates_its_card(import_deck, monkeypatch):
    quiz = awkward_quiz()
    import_deck(quiz)
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    quiz.items[1].question = "When exactly?"
    cards = import_deck(quiz)
    assert len(cards) == 4
    assert "When exactly?" in cards[1].question()


def test_the_same_item_on_another_passage_gets_its_own_card(import_deck):
    quiz = awkward_quiz()
    import_deck(quiz)
    quiz.passage += " The end."
    assert len(import_deck(quiz)) == 8


def test_no_copy_of_the_passage_is_left_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    export(awkward_quiz(), "anki")
    assert not list(tmp_path.iterdir())


def test_excerpts_gaps_and_unchecked_items(import_deck):
    gap, statement, _, unchecked, typed = import_deck(exam_quiz())
    assert side(gap.question()).startswith("______, the lamp burned on. Ships passed safely. Which choice")
    assert "Nevertheless" not in statement.answer() + statement.col.decks.name(statement.did)
    assert "(Unchecked) Which is written" in side(unchecked.question())
    assert side(typed.question()).endswith("They mi_ _ _ find peo_ _ _ asleep there. Fill in the missing letters.")
    assert "mi[ght], peo[ple]" in side(typed.answer())
