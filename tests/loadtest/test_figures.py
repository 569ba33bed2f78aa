"""The arithmetic, on figures small enough to check by hand."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from lxml import html

from qagplus_loadtest.page import as_html
from qagplus_loadtest.report import Report
from qagplus_loadtest.runner import doublings
from qagplus_loadtest.sizing import shares
from qagplus_loadtest.steps import Spread, saturation, summarise
from qagplus_loadtest.traffic import Load, Sample
from qagplus_loadtest.usage import Work

LOAD = Load(None, 1, 60, 100, 900)
WORK = {
    "gateway": Work("cpu", 1, 8, replicas=2, seconds=10),
    "generator": Work("cpu", 2, 256, replicas=1, seconds=290),
    "distractor": Work("cpu", 2, 256, replicas=3, seconds=600),
    "scorer": Work("cpu", 4, 256, replicas=1, seconds=100),
}
REFUSED = Sample(0, 0, latency=0.001, code="RESOURCE_EXHAUSTED")


def step(seconds=100, latency=60, failed=0, work=WORK):
    """Ten quizzes of ten items."""
    return summarise(LOAD, 0, seconds, [Sample(0, 0, latency, 5, 10)] * 10 + [REFUSED] * failed, work, True)


def needed(*steps, target=2, replica_cores=None):
    return {each.service: each.replicas_needed for each in shares(list(steps), target, replica_cores)}


def test_percentiles_are_observed_times_of_answered_requests():
    samples = [Sample(0, 0, latency, latency / 2, 3) for latency in range(1, 101)] + [REFUSED] * 50
    figures = summarise(LOAD, 0, 150, samples, {}, streamed=True)
    assert (figures.latency, figures.first_item.p95) == (Spread(50.5, 50, 95, 99), 47.5)
    assert (figures.requests, figures.errors, figures.results_per_second) == (150, {"RESOURCE_EXHAUSTED": 50}, 2)


def test_a_sweep_stops_at_errors_or_a_small_gain():
    assert saturation([step()]) is saturation([step(), step(seconds=80)]) is None
    assert "gained less than 10%" in saturation([step(), step(seconds=95)])
    assert "1 of 11 requests failed" in saturation([step(), step(seconds=50, failed=1)])


def test_a_sweep_has_no_more_callers_than_requests():
    assert [load.concurrency for load in doublings(replace(LOAD, requests=5), 6)] == [1, 2, 4]
    assert [load.rate for load in doublings(replace(LOAD, rate=0.5, concurrency=None), 3)] == [0.5, 1, 2]


def test_replicas_follow_cpu_time_and_the_gateways_places():
    assert [each.share for each in shares([step()], 2, None)] == pytest.approx([0.01, 0.29, 0.6, 0.1])
    # The distractor: 2 items/s × 6 s / (2 cores × 0.6). The gateway: 0.2 quizzes/s × 60 s / (8 places × 0.6).
    assert needed(step(), step(latency=500)) == {"gateway": 3, "generator": 5, "distractor": 10, "scorer": 1}
    assert needed(step(), replica_cores=1) == {"gateway": 3, "generator": 10, "distractor": 20, "scorer": 4}


def test_a_gpu_is_sized_by_its_time_whatever_the_cores():
    on_gpu = step(work={"scorer": Work("cuda", 8, 256, replicas=1, seconds=90)})
    assert needed(on_gpu) == needed(on_gpu, replica_cores=2) == {"scorer": 3}


def test_steps_that_lost_work_are_used_only_when_there_are_no_others():
    wasteful = step(failed=5, work=WORK | {"scorer": replace(WORK["scorer"], seconds=1_200)})
    partial = step(work=WORK | {"distractor": replace(WORK["distractor"], seconds=1, complete=False)})
    assert needed(step(), wasteful, partial) == needed(step())
    assert needed(wasteful)["scorer"] == 10
    assert needed(step(work={})) == {}


@pytest.mark.parametrize(
    ("work", "words"),
    [
        ({}, "did not report"),
        (WORK | {"scorer": replace(WORK["scorer"], complete=False)}, "understated for: scorer"),
        (WORK | {"gateway": replace(WORK["gateway"], requests=11)}, "other requests"),
    ],
)
def test_doubtful_work_is_noted(work, words):
    report = Report("gateway", "items", 10, 1, 500, 1)
    report.add(step())
    assert words not in str(report.notes)
    report.add(step(work=work))
    assert words in str(report.notes)


@hypothesis_settings(max_examples=5)
@given(st.text("<>&\"'/$a", min_size=1).map("<script>{}".format))
def test_a_servers_words_stay_text_in_the_page(text):
    failed = summarise(LOAD, 0, 1, [REFUSED], {}, streamed=True)
    report = Report("gateway", "items", 10, 1, 500, 1, server=text, version=text, steps=[failed], notes=[text])
    report.models = [{"backbone": text}]
    page = html.fromstring(as_html(report))
    assert not page.xpath("//script")
    assert page.xpath("//li")[0].text == page.xpath("//td")[-1].text == text
