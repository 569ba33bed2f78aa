"""Gives a subcommand a client: for a running server, or for servers that it starts and stops itself."""

import argparse
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from qagplus.errors import InvalidInputError
from qagplus.settings import ServerSettings

if TYPE_CHECKING:
    import grpc

    from qagplus.client import Client

_TIMEOUT_SECONDS = 24 * 3600
"""Two hundred items on a slow machine take hours, and Ctrl-C is there to stop them."""


def add_connection_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where the models run")
    group.add_argument(
        "--server", metavar="HOST:PORT", help="use a running server; its token is read from QAGPLUS_TOKEN"
    )
    group.add_argument("--tls", action="store_true", help="connect to --server with TLS")
    group.add_argument("--tls-ca", type=Path, metavar="PEM", help="the same, trusting this certificate authority")
    group.add_argument("--device", choices=["cpu", "cuda"], help="without --server, where to run them (default: cpu)")


def server_access(options: argparse.Namespace) -> tuple[str, "grpc.ChannelCredentials | None"]:
    """The token and the TLS settings for `--server`."""
    import grpc

    authority = options.tls_ca.read_bytes() if options.tls_ca else None
    if authority == b"":
        raise InvalidInputError(f"{options.tls_ca} is empty")
    credentials = grpc.ssl_channel_credentials(authority) if options.tls or options.tls_ca else None
    return os.environ.get("QAGPLUS_TOKEN", "").strip(), credentials


@contextmanager
def connected(options: argparse.Namespace, scorer_only: bool = False) -> Iterator["Client"]:
    from qagplus.client import Client
    from qagplus.local import child_servers, local_servers

    with ExitStack() as stack:
        if options.server:
            if vars(options).get("vectors"):
                raise InvalidInputError("A running server has its own word vectors: give --vectors to `qagplus serve`")
            token, credentials = server_access(options)
            client = Client(options.server, token=token, credentials=credentials, timeout=_TIMEOUT_SECONDS)
        elif scorer_only:
            settings = ServerSettings.load(device=options.device, scorer_model=options.model)
            client = Client(*stack.enter_context(child_servers(settings, ["scorer"])))
        else:
            settings = ServerSettings.load(device=options.device, vectors=vars(options).get("vectors"))
            address = stack.enter_context(local_servers(settings))
            client = Client(address, timeout=_TIMEOUT_SECONDS)
        yield stack.enter_context(client)
