"""Starts toy servers as real processes."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from qagplus.settings import MODEL_SERVICES, variable

ROOT = Path(__file__).parent.parent


def example(name):
    return (ROOT / "examples" / f"{name}.txt").read_text(encoding="utf-8")


class ToyServer:
    """Keyword arguments are ServerSettings fields. It starts at once; `address` waits until it is ready."""

    def __init__(self, service, environment=None, **settings):
        settings = {"port": 0, "http_port": -1} | settings
        variables = {variable(name): str(value) for name, value in settings.items()} | (environment or {})
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self._ready = None
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.toys", service],
            cwd=ROOT,
            env=os.environ | variables,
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

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self._log.close()


def addresses(models):
    """Gateway settings that point at `models`, a dict of servers by service name."""
    return {f"{service}_address": models[service].address for service in MODEL_SERVICES}
