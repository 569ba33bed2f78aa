"""Starts toy servers as real processes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from qagplus.settings import MODEL_SERVICES, variable

ROOT = Path(__file__).parent.parent
PATIENCE = 120
"""Seconds after which a test gives up waiting. Only a fault takes this long, however busy the machine."""


def example(name):
    return (ROOT / "examples" / f"{name}.txt").read_text(encoding="utf-8")


def until(condition):
    """Waits for `condition()` to give something true, and returns that."""
    give_up = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < give_up, "The condition never held"
        time.sleep(0.03)
    return result


class ToyServer:
    """Keyword arguments are ServerSettings fields. It starts at once; `address` waits until it is ready."""

    module = "tests.toys"

    def __init__(self, service, environment=None, **settings):
        settings = {"port": 0, "http_port": -1, "metrics_port": 0} | settings
        variables = {variable(name): str(value) for name, value in settings.items()} | (environment or {})
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("QAGPLUS_", "OTEL_"))}
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self._ready = None
        self.process = subprocess.Popen(
            [sys.executable, "-m", self.module, service],
            cwd=ROOT,
            env=inherited | variables,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )

    def _announced(self):
        self._ready = self._ready or self.process.stdout.readline().split()
        assert self._ready, self.log
        return self._ready

    @property
    def address(self):
        return self._announced()[0]

    @property
    def page_url(self):
        return self._announced()[1]

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def records(self, **fields):
        """The log entries so far that have these fields."""
        entries = [json.loads(line) for line in self.log.split("\n")[:-1] if line.startswith("{")]
        return [entry for entry in entries if fields.items() <= entry.items()]

    def logged(self, **fields):
        """Waits for a log entry with these fields."""
        until(lambda: self.records(**fields) or self.process.poll() is not None)
        assert self.records(**fields), self.log
        return self.records(**fields)[0]

    def samples(self):
        url = f"http://{self.logged(message='loading')['metrics_address']}/metrics"
        with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as page:
            families = text_string_to_metric_families(page.read().decode())
        return [sample for family in families for sample in family.samples]

    def metric(self, name, **labels):
        """The sum of the Prometheus samples with this name and these labels."""
        return sum(each.value for each in self.samples() if each.name == name and labels.items() <= each.labels.items())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self._log.close()


def addresses(models):
    """Gateway settings that point at `models`, a dict of servers by service name."""
    return {f"{service}_address": models[service].address for service in MODEL_SERVICES}
