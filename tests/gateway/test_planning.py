from hypothesis import given, strategies

from qagplus import limits
from qagplus.passage import clean_passage
from qagplus_gateway import planning
from tests.servers import example

sentences = strategies.integers(3, 230).map(
    lambda length: "The " + "salt was sold inland ".join([""] * (length // 4 + 2)) + "once."
)
passages = strategies.lists(strategies.lists(sentences, min_size=1, max_size=9).map(" ".join), min_size=1, max_size=9)


@given(passages.map("\n\n".join), strategies.integers(1, 12), strategies.integers(0, 9))
def test_windows_fit_the_models_and_regions_cover_them_in_order(passage, count, seed):
    windows = planning.windows(passage)
    asked = [sentence for window in windows for sentence in window.sentences]
    assert asked == sorted(set(asked))
    for window in windows:
        assert window.span.end - window.span.start <= limits.PARAGRAPH_CHARACTERS
        assert window.span.start <= window.sentences[0].start < window.sentences[-1].end <= window.span.end
    regions = planning.regions(windows, count, seed)
    assert len(regions) <= count
    assert [window for region in regions for window in sorted(region, key=lambda window: window.span)] == windows


@given(
    strategies.integers(0, 30),
    strategies.lists(strategies.tuples(strategies.integers(1, 900), strategies.integers(0, 6))),
)
def test_quotas_add_up_within_their_bounds(count, regions):
    most = [limit for _, limit in regions]
    quotas = planning.share_out(count, [weight for weight, _ in regions], most)
    assert sum(quotas) == min(count, sum(most))
    assert all(0 <= quota <= limit for quota, limit in zip(quotas, most, strict=True))


@given(passages.map("\n\n".join), strategies.integers(1, 30))
def test_openings_are_the_first_sentences_in_order_and_leave_most_of_the_text(passage, count):
    windows = planning.windows(passage)
    sentences = [sentence for window in windows for sentence in window.sentences]
    stretches = planning.openings(windows, count)
    opening = [sentence for stretch in stretches for window in stretch for sentence in window.sentences]
    assert all(stretches)
    assert opening == sentences[: len(opening)]
    assert len(opening) <= len(stretches) * len(sentences) / count


def test_email_headers_are_not_asked_about():
    passage = clean_passage(example("business-email"))
    asked = " ".join(sentence.of(passage) for window in planning.windows(passage) for sentence in window.sentences)
    assert "Packing crates" in asked
    assert not any(header in asked for header in ("From:", "Subject:", "Ext. 4417"))
