"""qagplus loadtest"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from qagplus.cli.connection import add_connection_options
from qagplus.settings import PORTS


def add_to(commands: Any) -> None:
    parser = commands.add_parser("loadtest", help="measure throughput and latency under load, and size a deployment")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a passage each (default: the samples)")
    parser.add_argument("--service", choices=PORTS, default="gateway", help="what to drive (default: gateway)")
    parser.add_argument("-n", "--count", type=int, metavar="N", help="results a request (default: 10 items a quiz)")
    add_connection_options(parser)
    parser.set_defaults(run=lambda options: resolve_name("qagplus_loadtest.command:run")(options))

    group = parser.add_argument_group("load")
    kind = group.add_mutually_exclusive_group()
    kind.add_argument("--concurrency", type=int, metavar="N", help="callers who ask again once answered (default: 1)")
    kind.add_argument("--rate", type=float, metavar="R", help="requests a second, whether or not they are answered")
    group.add_argument(
        "--sweep", type=int, metavar="STEPS", help="double the load until saturation, for at most this many steps"
    )
    group.add_argument("--seconds", type=float, default=60, metavar="S", help="how long a step sends (default: 60)")
    group.add_argument("--requests", type=int, default=10_000, metavar="N", help="the most in a step (default: 10,000)")
    group.add_argument("--timeout", type=float, default=900, metavar="S", help="a request's deadline (default: 900)")

    group = parser.add_argument_group("report")
    group.add_argument("--format", choices=["text", "json"], default="text", help="of standard output (default: text)")
    group.add_argument(
        "-o", "--output", type=Path, action="append", default=[], metavar="PATH", help="also write .json or .html"
    )
    group.add_argument("--target", type=float, default=1, metavar="R", help="items a second to size for (default: 1)")
    group.add_argument(
        "--replica-cores", type=int, metavar="N", help="cores of a model replica to size for (default: as measured)"
    )
    group.add_argument("--kubeconfig", metavar="PATH", help="record the replica counts of this cluster")
    group.add_argument("--namespace", help="default: qagplus")
    group.add_argument("--context", help="default: the kubeconfig's current one")
