import os

import pytest

from qagplus.errors import InvalidInputError
from qagplus.settings import ServerSettings


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    return os.environ


def test_the_defaults_stay_on_this_machine():
    settings = ServerSettings.load()
    addresses = [settings.host, settings.generator_address, settings.distractor_address, settings.scorer_address]
    assert {address.split(":")[0] for address in addresses} == {"127.0.0.1"}
    assert settings.metrics_port is settings.probe_port is None


def test_a_flag_beats_the_environment_and_an_absent_flag_does_not(environment):
    environment.update(QAGPLUS_PORT="7000", QAGPLUS_THREADS="3", QAGPLUS_DRAIN_SECONDS="1.5", QAGPLUS_DEVICE="")
    settings = ServerSettings.load(port=0, threads=None, unrelated="flag")
    assert (settings.port, settings.threads, settings.drain_seconds, settings.device) == (0, 3, 1.5, "cpu")


def test_settings_reach_a_child_whatever_it_inherits(environment):
    settings = ServerSettings(port=0, http_port=-1, threads=2, scorer_address="dns:///scorer:50054")
    environment.update(QAGPLUS_TOKEN="inherited", QAGPLUS_METRICS_PORT="9090")
    environment.update(settings.as_environment())
    assert ServerSettings.load() == settings


def test_a_token_from_a_file_loses_its_newline_and_is_never_shown(environment):
    environment["QAGPLUS_TOKEN"] = "open-sesame\n"
    settings = ServerSettings.load()
    assert settings.token == "open-sesame"
    assert "sesame" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("PORT", "tcp://host:1", "QAGPLUS_PORT must be a number"),
        ("PORT", "-1", "port setting must be from 0 to 65535"),
        ("METRICS_PORT", "65536", "metrics_port setting"),
        ("HTTP_PORT", "-2", "http_port setting"),
        ("DEVICE", "gpu", "cpu, cuda"),
        ("LOG_LEVEL", "loud", "info, warning, error"),
        ("THREADS", "0", "threads setting must be at least 1"),
        ("MAX_REQUESTS", "-4", "max_requests setting must be at least 1"),
        ("DRAIN_SECONDS", "-1", "drain_seconds"),
        ("DRAIN_SECONDS", "nan", "drain_seconds"),
        ("TLS_CERT", "cert.pem", "both a certificate and its key"),
        ("TLS_KEY", "key.pem", "both a certificate and its key"),
        ("TOKEN", "\n", "token must be"),
        ("TOKEN", "sésame", "token must be"),
    ],
)
def test_a_bad_value_is_refused_by_name(environment, name, value, message):
    environment[f"QAGPLUS_{name}"] = value
    with pytest.raises(InvalidInputError, match=message):
        ServerSettings.load()
