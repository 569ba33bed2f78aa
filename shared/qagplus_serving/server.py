"""Runs one service: bind, load, report ready, and drain on SIGTERM."""

import asyncio
import os
import signal
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import grpc
import prometheus_client
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from qagplus import limits
from qagplus.errors import QagError
from qagplus.settings import LIVENESS, PORTS, ServerSettings
from qagplus.v1 import info_pb2, info_pb2_grpc
from qagplus_serving import logs, tracing
from qagplus_serving.gate import Gate
from qagplus_serving.interceptor import GateInterceptor
from qagplus_serving.service import Service

_STATE = health_pb2.HealthCheckResponse
SERVER_OPTIONS = [
    # Otherwise a second server would take a port that is in use, and half of its calls.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    # A client looks for new replicas only when a connection ends. Calls that have begun are left to finish.
    ("grpc.max_connection_age_ms", 5_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
]
_QUIET_SECONDS = 0.5
_MOST_NOTICE_SECONDS = 6.0
"""By then, even a client that does not watch health has had its connection retired."""


class _Info(info_pb2_grpc.InfoServiceServicer):
    def __init__(self, service: Service) -> None:
        self._service, self._version = service, version("qagplus")

    async def Info(self, request: info_pb2.InfoRequest, context: Any) -> info_pb2.InfoResponse:
        service = self._service
        models = await service.models()
        return info_pb2.InfoResponse(service=service.name, version=self._version, models=models, limits=service.limits)


def serve(service: Service, on_ready: Callable[[str], None] = lambda address: None) -> None:
    """Blocks until SIGTERM or SIGINT, and the drain that follows. A second signal cuts the drain short."""
    logs.configure(service.name, service.settings.log_level)
    tracing.configure(service.name)
    asyncio.run(_serve(service, on_ready))


async def _serve(service: Service, on_ready: Callable[[str], None]) -> None:
    settings, public = service.settings, service.name == "gateway"
    gate = Gate(service.name, settings.max_requests or service.max_requests, settings.token if public else None)
    stopping = asyncio.Event()

    def on_signal() -> None:
        if stopping.is_set() or not gate.ready:
            os._exit(130)
        stopping.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)

    server = grpc.aio.server(interceptors=[GateInterceptor(gate)], options=SERVER_OPTIONS)
    names = [*service.register(server), "qagplus.v1.InfoService"]
    info_pb2_grpc.add_InfoServiceServicer_to_server(_Info(service), server)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    checks = health.aio.HealthServicer()

    async def report(state: Any) -> None:
        for name in ("", *names):
            await checks.set(name, state)

    await checks.set(LIVENESS, _STATE.SERVING)
    await report(_STATE.NOT_SERVING)
    port = PORTS[service.name] if settings.port is None else settings.port
    address = _bind(server, settings.host, port, _credentials(settings) if public else None)
    servers, bound = [server], {"address": address}
    if settings.probe_port is not None:
        servers.append(grpc.aio.server(options=SERVER_OPTIONS))
        bound["probe_address"] = _bind(servers[1], settings.host, settings.probe_port, None)
    if settings.metrics_port is not None:
        bound["metrics_address"] = _serve_metrics(settings.host, settings.metrics_port)
    grace = 0.0
    try:
        for each in servers:
            health_pb2_grpc.add_HealthServicer_to_server(checks, each)
            await each.start()
        logs.log.info("loading", extra={"fields": bound})
        await service.start(gate)
        gate.ready = True
        await report(_STATE.SERVING)
        logs.log.info("ready", extra={"fields": {"address": address}})
        on_ready(address)
        await stopping.wait()
        give_up = time.monotonic() + settings.drain_seconds
        await report(_STATE.NOT_SERVING)
        logs.log.info("draining")
        await _until_quiet(gate, min(settings.drain_seconds, _MOST_NOTICE_SECONDS))
        grace = max(give_up - time.monotonic(), 0)
    finally:
        await asyncio.gather(server.stop(grace), service.drain())
        await service.stop()
        for probe_server in servers[1:]:
            await probe_server.stop(0)


async def _until_quiet(gate: Gate, seconds: float) -> None:
    """Serves on until clients have turned away. gRPC cancels a call that arrives as it stops, and none retries that."""
    give_up, seen = time.monotonic() + seconds, -1
    while gate.arrivals != seen and time.monotonic() < give_up:
        seen = gate.arrivals
        await asyncio.sleep(_QUIET_SECONDS)


def _credentials(settings: ServerSettings) -> grpc.ServerCredentials | None:
    if not (settings.tls_key and settings.tls_cert):
        return None
    return grpc.ssl_server_credentials([(Path(settings.tls_key).read_bytes(), Path(settings.tls_cert).read_bytes())])


def _bind(server: grpc.aio.Server, host: str, port: int, credentials: grpc.ServerCredentials | None) -> str:
    wanted = _address(host, port)
    try:
        port = server.add_secure_port(wanted, credentials) if credentials else server.add_insecure_port(wanted)
    except RuntimeError as error:
        cause = "is the port in use, or the certificate unreadable?" if credentials else "is the port in use?"
        raise QagError(f"Cannot listen on {wanted}: {cause}") from error
    return _address(host, port)


def _serve_metrics(host: str, port: int) -> str:
    try:
        server, _ = prometheus_client.start_http_server(port, host)
    except OSError as error:
        raise QagError(f"Cannot listen on {_address(host, port)}: is the port in use?") from error
    return _address(host, server.server_port)


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
