"""Starts the servers on this machine, as child processes on loopback."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from qagplus.errors import UnavailableError
from qagplus.settings import MODEL_SERVICES, ServerSettings

CHILD_COMMAND = [sys.executable, "-P", "-m", "qagplus", "serve", "--child"]
"""A child prints "ready ADDRESS" or "failed MESSAGE", and exits when its standard input closes."""


@contextmanager
def local_servers(settings: ServerSettings | None = None) -> Iterator[str]:
    """Runs all four services, and yields the gateway's address. The first use downloads and exports the models."""
    settings = settings or ServerSettings.load()
    with model_servers(settings) as connected, child_servers(connected, ["gateway"]) as (address,):
        yield address


@contextmanager
def model_servers(settings: ServerSettings) -> Iterator[ServerSettings]:
    """Runs the three model services, and yields `settings` with their addresses."""
    with child_servers(settings, MODEL_SERVICES) as (generator, distractor, scorer):
        yield replace(settings, generator_address=generator, distractor_address=distractor, scorer_address=scorer)


@contextmanager
def child_servers(settings: ServerSettings, services: Sequence[str]) -> Iterator[list[str]]:
    """Yields their addresses once all are ready. They cannot outlive this process, even if it is killed."""
    private = replace(
        settings,
        host="127.0.0.1",
        port=0,
        http_port=-1,
        metrics_port=None,
        probe_port=None,
        max_requests=None,
        log_level="error",
        tls_cert=None,
        tls_key=None,
        token=None,
    )
    with ExitStack() as stack:
        children = []
        for service in services:
            child = subprocess.Popen(
                [*CHILD_COMMAND, service],
                env=os.environ | private.as_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                # Ctrl-C is for the parent, which then stops its children in order.
                start_new_session=True,
            )
            children.append(stack.enter_context(child))
            stack.callback(child.kill)
        yield [_address(child, service) for child, service in zip(children, services, strict=True)]


def _address(child: subprocess.Popen[str], service: str) -> str:
    assert child.stdout
    state, _, detail = child.stdout.readline().strip().partition(" ")
    if state != "ready":
        raise UnavailableError(
            detail or f"The {service} stopped while starting (exit status {child.wait()}); is memory short?"
        )
    return detail
