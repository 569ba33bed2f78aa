"""What a service gives the server that runs it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sized
from typing import ClassVar

import grpc

from qagplus.errors import InvalidInputError
from qagplus.settings import ServerSettings
from qagplus.v1 import info_pb2
from qagplus_serving.cpu import cpu_limit
from qagplus_serving.gate import Gate
from qagplus_serving.runtime.cache import ExportedModel
from qagplus_serving.runtime.graph import LANES


class Service(ABC):
    name: ClassVar[str]
    limits: ClassVar[dict[str, int]]
    max_requests: ClassVar[int]

    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings

    @abstractmethod
    def register(self, server: grpc.aio.Server) -> list[str]:
        """Adds the servicers, and returns their full names."""

    @abstractmethod
    async def start(self, gate: Gate) -> None:
        """Returns once requests can be answered at full speed."""

    @abstractmethod
    async def models(self) -> list[info_pb2.Model]: ...

    async def drain(self) -> None:  # noqa: B027
        """Ends any work that did not come by gRPC, while gRPC's own requests end."""

    async def stop(self) -> None:  # noqa: B027
        """Called after the last gRPC request has ended."""


class ModelService(Service):
    max_requests = 256
    at_once: ClassVar[int] = LANES

    def __init__(self, settings: ServerSettings) -> None:
        super().__init__(settings)
        self.working = asyncio.Semaphore(self.at_once)
        """Held while a request has a cache, so that the ones still waiting take no memory."""

    @abstractmethod
    def prepare(self) -> ExportedModel:
        """Downloads and exports the model unless it is cached."""

    @abstractmethod
    def load(self, exported: ExportedModel, threads: int) -> None: ...

    @abstractmethod
    async def warm_up(self) -> None: ...

    async def start(self, gate: Gate) -> None:
        threads = self.settings.threads or cpu_limit()
        self._usage, self._cores = gate.usage, min(threads, cpu_limit())
        self._exported = await asyncio.to_thread(self.prepare)
        await asyncio.to_thread(self.load, self._exported, threads)
        await self.warm_up()

    async def models(self) -> list[info_pb2.Model]:
        model = self._exported
        described = {"backbone": model.backbone, "adapter": model.adapter_digest, "precision": model.precision}
        device, usage = self.settings.device, self._usage.read()
        return [info_pb2.Model(service=self.name, device=device, cores=self._cores, usage=usage, **described)]


def check_text(name: str, text: str, limit: int) -> None:
    if not text.strip():
        raise InvalidInputError(f"The {name} is empty")
    check_size(f"characters in the {name}", text, 0, limit)


def check_size(name: str, value: Sized | int, least: int, most: int) -> None:
    size = value if isinstance(value, int) else len(value)
    if not least <= size <= most:
        bounds = f"from {least} to {most:,}" if least else f"at most {most:,}"
        raise InvalidInputError(f"The number of {name} must be {bounds}, and is {size:,}")
