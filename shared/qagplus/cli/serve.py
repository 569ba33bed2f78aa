"""qagplus serve and qagplus prepare"""

import argparse
import os
import sys
import threading
from dataclasses import fields
from pkgutil import resolve_name
from typing import Any

from qagplus.errors import QagError
from qagplus.settings import MODEL_SERVICES, PORTS, ServerSettings, variable


def add_to(commands: Any) -> None:
    parser = commands.add_parser("serve", help="run the servers and the web page")
    parser.add_argument("service", nargs="?", choices=PORTS, help="default: all four")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    _add_settings(parser)
    parser.set_defaults(run=run)

    parser = commands.add_parser("prepare", help="download and export the models now, to work offline later")
    parser.add_argument("service", nargs="?", choices=MODEL_SERVICES, help="default: all three")
    _add_settings(parser, only=("device", "generator_adapter", "writer_adapter", "critic", "scorer_model"))
    parser.add_argument("--recipe", choices=["paper"], help="this recipe's models too")
    _add_settings(parser, only=("paper_model", "vectors"))
    parser.set_defaults(run=prepare)


def _add_settings(parser: argparse.ArgumentParser, only: tuple[str, ...] = ()) -> None:
    for setting in fields(ServerSettings):
        if "help" in setting.metadata and (setting.name in only or not only):
            default = "" if setting.default is None else f", default {setting.default}"
            meaning = f"{setting.metadata['help']} ({variable(setting.name)}{default})"
            parser.add_argument(
                f"--{setting.name.replace('_', '-')}", type=setting.metadata["type"], metavar="X", help=meaning
            )


def _service(name: str, settings: ServerSettings) -> Any:
    # By name: this package is what the services are built on, and does not depend on them.
    return resolve_name(f"qagplus_{name}.server:{name.title()}Service")(settings)


def prepare(options: argparse.Namespace) -> None:
    for name in [options.service] if options.service else MODEL_SERVICES:
        service = _service(name, ServerSettings.load(**vars(options)))
        print(service.prepare().folder)
        if options.recipe and name == "distractor":
            print(service.recipes.prepare())


def run(options: argparse.Namespace) -> int:
    from qagplus.local import model_servers

    settings = ServerSettings.load(**vars(options))
    if options.child:
        return _run_child(options.service, settings)
    serve = resolve_name("qagplus_serving.server:serve")
    if options.service:
        serve(_service(options.service, settings))
        return 0
    with model_servers(settings) as connected:
        gateway = _service("gateway", connected)
        serve(gateway, lambda address: _announce(address, gateway.page_url, not options.no_browser))
    return 0


def _announce(address: str, page_url: str | None, open_page: bool) -> None:
    import webbrowser

    print(f"QAG+ is ready. gRPC: {address}" + (f"  Page: {page_url}" if page_url else ""), file=sys.stderr)
    has_desktop = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if page_url and open_page and has_desktop and sys.stderr.isatty():
        threading.Thread(target=webbrowser.open, args=[page_url], daemon=True).start()


def _run_child(name: str, settings: ServerSettings) -> int:
    """The other end of `qagplus.local`."""

    def exit_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    report, sys.stdout = sys.stdout, sys.stderr
    try:
        serve = resolve_name("qagplus_serving.server:serve")
        serve(_service(name, settings), lambda address: print("ready", address, file=report, flush=True))
    except (QagError, OSError) as error:
        print("failed", error, file=report, flush=True)
        return 1
    return 0
