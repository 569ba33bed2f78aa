import pytest

from qagplus.passage import askable_sentences
from qagplus.sentences import sentence_spans
from tests.qagplus.passage.samples import paragraphs, passage

PROSE = "The basins were used to make salt."


def asked(*lines):
    text = "\n\n".join(lines)
    return [span.of(text) for span in askable_sentences(text)]


@pytest.mark.parametrize("name", ["archaeology", "narrative", "accents-abbreviations"])
def test_all_of_plain_prose(name):
    assert askable_sentences(passage(name)) == sentence_spans(passage(name))


def test_only_the_body_of_an_email():
    lines = paragraphs("business-email")
    assert " ".join(asked(*lines)) == " ".join(lines[5:-4])


@pytest.mark.parametrize(
    "line",
    [
        "The Salt Makers of Karrow Point",
        "HOW SALT WAS MADE",
        "How the salt was made",
        "Why did the trade end?",
        "Salt: a short history",
        "Chapter 3. The Storm",
        "2. Methods",
        "2.1 Dating the basins",
        "By Idris Penhale",
        "Figure 2: A basin seen from above.",
        "17",
        "3.1 Where the salt was sold . . . . . . . 17",
        "- 17 -",
        "Page 3 of 12",
        "* * *",
        "Dear Mr. Okafor,",
        "Hi all,",
        "Yours sincerely,",
        "Thanks, Priya",
        "Penhale, I. (1999). Salt and trade. Harbour Press.",
        "Source: Harbour Museum.",
        "https://museum.example/salt",
    ],
)
def test_furniture_is_left_out_wherever_it_stands(line):
    assert asked(line, PROSE) == [PROSE]
    assert asked(PROSE, line, PROSE) == [PROSE, PROSE]


@pytest.mark.parametrize(
    "line",
    [
        "“Yes.”",
        "“Why did the trade end?”",
        "Good morning was all that he said.",
        "Hello, said the man.",
        "Table 2 shows how much salt each basin gave.",
        "• Bring a towel",
        "The annex is closed on Fridays",
        "Doors open at 7:30",
        "Date: Saturday 5 May",
        "To: the north, the land rises so steeply that no cart could ever have carried salt over it.",
    ],
)
def test_statements_stay(line):
    assert asked(PROSE, line, PROSE) == [PROSE, line, PROSE]


def test_the_lines_of_a_notice_stay_without_its_title():
    lines = ["Closed on Mondays for cleaning", "NO DIVING IN THE SHALLOW END", "Children under eight swim free"]
    assert asked("Harbour Pool", *lines) == lines


def test_a_list_number_is_no_sentence():
    assert asked("1. Fill the basin", "2. Wait for the sun") == ["Fill the basin", "Wait for the sun"]


def test_a_reference_list_ends_where_prose_resumes():
    references = [
        "References",
        "Idris Penhale. Salt and Trade. Harbour Press, 1999.",
        "Museum guide (2004). Second edition.",
    ]
    assert asked(PROSE, *references, PROSE) == [PROSE, PROSE]


def test_a_postscript_follows_the_signature():
    assert asked(PROSE, "Best,", "Priya Raman", "The key is under the mat.") == [PROSE, "The key is under the mat."]


def test_a_lone_line_is_the_passage():
    assert asked("Pool closed for repairs") == ["Pool closed for repairs"]
