"""QAG+ turns a reading passage into checked multiple-choice questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qagplus.client import AsyncClient, Client
    from qagplus.errors import QagError
    from qagplus.local import local_servers
    from qagplus.v1.common_pb2 import Item, Quiz

__all__ = ["AsyncClient", "Client", "Item", "QagError", "Quiz", "local_servers"]
_HOMES = {
    "AsyncClient": "client",
    "Client": "client",
    "Item": "v1.common_pb2",
    "QagError": "errors",
    "Quiz": "v1.common_pb2",
    "local_servers": "local",
}


def __getattr__(name: str) -> Any:
    # On demand, so that the command starts without loading gRPC.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"qagplus.{_HOMES[name]}"), name)
