import pytest
from hypothesis import given
from hypothesis import strategies as st

from qagplus.sentences import Span
from qagplus_evaluation.paper.extractive import Asked, Extractor
from qagplus_training.settings import TrainingSettings
from tests.scorer.encoders import POSITIONS, build_encoder
from tests.servers import example

TEXT = example("archaeology")


@pytest.fixture(scope="module")
def extractor(tmp_path_factory):
    return Extractor(str(build_encoder("bert", tmp_path_factory.mktemp("bert"), spread=0.02)), 0)


@given(length=st.integers(1, 1500), asked=st.integers(1, 600))
def test_stretches_fit_the_model_and_cover_the_passage(extractor, length, asked):
    stretches = extractor.stretches(TEXT[:length], TEXT[:asked])
    assert all(len(each.tokens) == each.first + len(each.offsets) + 1 <= POSITIONS for each in stretches)
    assert {at for each in stretches for offset in each.offsets for at in range(*offset)} == set(range(length))


def test_it_learns_an_answer_that_lies_past_the_first_stretch(extractor, tmp_path):
    passage = f"{TEXT[:500]} It was Zoë who found 42 of them."
    answer = Span(passage.index("Zoë"), passage.index(" who found 42"))
    assert not extractor.stretches(passage, "Who?")[0].place_of(answer)
    extractor.train([Asked(passage, "Who?", (answer,), "")], TrainingSettings([], tmp_path, "", epochs=40, rate=60))
    assert extractor.answer(passage, "Who?").strip() == "Zoë"
