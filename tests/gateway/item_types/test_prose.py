import pytest

from qagplus.sentences import sentence_spans
from qagplus_gateway.attempts import Attempt
from qagplus_gateway.item_types._prose import backward_link, closes_its_quotes, runs
from qagplus_gateway.planning import Window


@pytest.mark.parametrize(
    ("sentence", "link"),
    [
        ("In the absence of these fires, trees returned.", "these"),
        ("Such a plan would fail.", "Such a"),
        ("Others, however, stayed at home.", "however"),
        ("It belonged in a museum.", "It"),
        ("It is possible, indeed, that nobody knew.", None),
        ("Metals such as tin were rare.", None),
        ("The office closes this Friday.", None),
        ("Both Ann and Bo agreed.", None),
        ("However hard they tried, nothing moved.", None),
    ],
)
def test_backward_links(sentence, link):
    found = backward_link(sentence)
    assert (found and found[0]) == link


@pytest.mark.parametrize(
    ("text", "closed"), [('He said "no".', True), ('no," he said. "Go', False), ("“Go on.", False)]
)
def test_quotation_marks(text, closed):
    assert closes_its_quotes(text) == closed


def run_texts(passage, asked):
    window = Window(asked[0], tuple(asked))
    return [[each.of(passage) for each in run] for run in runs(passage, Attempt(window, 1, 0, (), ()))]


def test_a_run_fills_out_its_paragraph_and_stops_at_a_heading():
    passage = "Not asked.\n\nOne goes. Two goes.\n\nA Heading\n\nThree goes. Four goes."
    spans = sentence_spans(passage)
    assert run_texts(passage, [spans[2], spans[4]]) == [["One goes.", "Two goes."], ["Three goes.", "Four goes."]]


@pytest.mark.parametrize("length", range(1, 12))
def test_a_long_paragraph_is_read_only_nearby_and_in_whole_sentences(length):
    sentence = f"The Old Mill stands {'x' * length}."
    passage = " ".join([sentence] * 500)
    (run,) = run_texts(passage, [sentence_spans(passage)[250]])
    assert set(run) == {sentence} and len(run) < 100
