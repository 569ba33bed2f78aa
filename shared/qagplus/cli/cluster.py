"""qagplus cluster status and qagplus cluster scale"""

import argparse
from typing import TYPE_CHECKING, Any

from qagplus.errors import InvalidInputError, UnavailableError
from qagplus.settings import PORTS

if TYPE_CHECKING:
    from qagplus.cluster import Cluster


def add_to(commands: Any) -> None:
    parser = commands.add_parser("cluster", help="watch and scale the services on Kubernetes")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    where = argparse.ArgumentParser(add_help=False)
    where.add_argument("-n", "--namespace", default="qagplus", help="default: qagplus")
    where.add_argument("--kubeconfig", metavar="PATH", help="default: KUBECONFIG, or else ~/.kube/config")
    where.add_argument("--context", help="default: the kubeconfig's current one")

    parser = actions.add_parser("status", parents=[where], help="show each service's replicas and autoscaler")
    parser.set_defaults(run=status)

    parser = actions.add_parser("scale", parents=[where], help="change the bounds of one service's autoscaler")
    parser.add_argument("service", choices=PORTS)
    parser.add_argument("--min", type=int, metavar="N", help="fewest replicas")
    parser.add_argument("--max", type=int, metavar="N", help="most replicas")
    parser.set_defaults(run=scale)


def _cluster(options: argparse.Namespace) -> "Cluster":
    from qagplus.cluster import Cluster

    return Cluster(options.namespace, options.kubeconfig, options.context)


def status(options: argparse.Namespace) -> None:
    services = _cluster(options).status()
    rows = [["SERVICE", "READY", "MIN", "MAX", "LOAD/TARGET", "AUTOSCALER"]]
    for each in services:
        bounds = map(str, each.bounds or "--")
        rows.append([each.service, f"{each.ready}/{each.replicas}", *bounds, each.load or "-", each.state])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    if down := [each.service for each in services if not each.ready]:
        raise UnavailableError(f"No replica is ready for: {', '.join(down)}")


def scale(options: argparse.Namespace) -> None:
    if options.min is None and options.max is None:
        raise InvalidInputError("Give --min, --max or both")
    minimum, maximum = _cluster(options).scale(options.service, options.min, options.max)
    print(f"The {options.service} service now scales from {minimum} to {maximum} replicas")
