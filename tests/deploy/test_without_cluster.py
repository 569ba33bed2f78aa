"""What `qagplus cluster` says when it cannot get as far as a cluster."""

import json
import socket
import sys

import pytest

from qagplus.cli import main


@pytest.fixture
def kubeconfig(tmp_path):
    """Names a port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        settings = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": f"https://127.0.0.1:{held.getsockname()[1]}"}}],
        }
        (tmp_path / "config").write_text(json.dumps(settings))
        yield tmp_path / "config"


def test_a_missing_extra_is_named(kubeconfig, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "qagplus.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "kubernetes", None)
    assert main(["cluster", "status", "--kubeconfig", str(kubeconfig)]) == 1
    assert "pip install '.[cluster]'" in capsys.readouterr().err


def test_an_unreachable_cluster_is_named_in_one_line(kubeconfig, capsys):
    assert main(["cluster", "status", "--kubeconfig", str(kubeconfig)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "https://127.0.0.1:" in line and "is not reachable" in line


def test_a_missing_kubeconfig_is_refused(tmp_path, capsys):
    assert main(["cluster", "status", "--kubeconfig", str(tmp_path / "absent")]) == 2
    assert "No configuration found" in capsys.readouterr().err


def test_an_unknown_context_is_named(kubeconfig, capsys):
    assert main(["cluster", "status", "--kubeconfig", str(kubeconfig), "--context", "staging"]) == 2
    assert "staging" in capsys.readouterr().err


def test_a_malformed_kubeconfig_is_not_quoted(kubeconfig, capsys):
    kubeconfig.write_text("users: [token: *hunter2")
    assert main(["cluster", "status", "--kubeconfig", str(kubeconfig)]) == 2
    message = capsys.readouterr().err
    assert "malformed" in message and "hunter2" not in message


def test_scale_needs_a_bound(kubeconfig, capsys):
    assert main(["cluster", "scale", "scorer", "--kubeconfig", str(kubeconfig)]) == 2
    assert "--min, --max" in capsys.readouterr().err
