"""An Anki deck: reading, question and options on the front; key, evidence and reasons on the back."""

import sqlite3
import time
from contextlib import closing
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

import genanki

from qagplus.formats import markup
from qagplus.formats.bank import Entry, digest, entries_of
from qagplus.formats.catalog import Export, ExportFile
from qagplus.formats.items import answer_of, lettered, stem_of, title_of
from qagplus.formats.typed import countable_excerpt
from qagplus.v1.common_pb2 import Quiz

# Anki knows the note type by this number. Changing it, or the fields, stops imports from updating older cards.
_NOTE_TYPE_ID = 1_761_204_953
_FIELDS = ["Question", "Reading", "Options", "Answer", "Review"]
_CARD = {
    "name": "Question",
    "qfmt": "{{Reading}}<hr><p><b>{{Question}}</b></p>{{Options}}",
    "afmt": '{{FrontSide}}<hr id="answer"><p class="answer">{{Answer}}</p>{{Review}}',
}
_STYLE = """.card { font: 18px/1.5 sans-serif; text-align: left; max-width: 42em; margin: 1em auto; padding: 0 1em; }
.answer { font-size: 1.15em; font-weight: bold; }"""


def write(quiz: Quiz) -> Export:
    entries, skipped = entries_of(quiz)
    fields = [{"name": name} for name in _FIELDS]
    note_type = genanki.Model(_NOTE_TYPE_ID, "QAG+ reading question", fields=fields, templates=[_CARD], css=_STYLE)
    deck = genanki.Deck(int(digest(quiz.passage)[:10], 16), f"QAG+::{title_of(quiz)}")
    for entry in entries:
        deck.add_note(genanki.Note(note_type, _note_fields(entry), guid=entry.ident, due=entry.number))
    return Export([ExportFile("", _package(deck))], skipped)


def _note_fields(entry: Entry) -> list[str]:
    return [
        markup.inline(stem_of(entry.item)),
        markup.paragraphs([countable_excerpt(entry.item)] if entry.item.typed_answers else entry.reading),
        markup.paragraphs(f"{letter}. {option.text}" for letter, option in lettered(entry.item)),
        markup.inline(answer_of(entry.item)),
        entry.review_html,
    ]


def _package(deck: genanki.Deck) -> bytes:
    """Packs in memory: genanki's own `write_to_file` leaves a copy of the passage in the temporary folder."""
    now = time.time()
    buffer = BytesIO()
    with closing(sqlite3.connect(":memory:")) as database, ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        genanki.Package(deck).write_to_db(database.cursor(), now, count(int(now * 1000)))
        database.commit()
        archive.writestr("collection.anki2", database.serialize())
        archive.writestr("media", "{}")
    return buffer.getvalue()
