import os

import pytest
from onnx.parser import parse_model

from qagplus_serving.cpu import cpu_limit
from qagplus_serving.runtime.session import Hardware, open_session


def version_1(quota):
    return {"cpu/cpu.cfs_quota_us": quota, "cpu/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("files", "threads"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000"}, 16),
        ({"cpu.max": "400000 100000"}, 4),
        ({"cpu.max": "125000 50000"}, 2),
        ({"cpu.max": "25000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 16),
        (version_1("-1"), 16),
        (version_1("300000"), 3),
        (version_1("50000"), 1),
    ],
)
def test_threads_follow_the_quota_within_the_cores(files, threads, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(16)), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}\n")
    assert cpu_limit(tmp_path) == threads


def test_a_model_is_loaded_with_that_many_threads(distractor):
    assert distractor.logged(message="load")["threads"] == cpu_limit()


def test_a_session_keeps_to_its_threads_and_does_not_spin():
    model = parse_model('<ir_version: 10, opset_import: ["": 21]> same (float[1] x) => (float[1] y) {y = Identity(x)}')
    options = open_session(model.SerializeToString(), Hardware("cpu", 3)).get_session_options()
    assert options.intra_op_num_threads == 3
    assert options.get_session_config_entry("session.intra_op.allow_spinning") == "0"
