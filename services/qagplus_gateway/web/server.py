"""Listens for the page and its calls, on the gateway's event loop."""

import ssl
from collections.abc import Iterator
from pathlib import Path

from aiohttp import web

from qagplus.errors import QagError
from qagplus.settings import ServerSettings
from qagplus_gateway.backends import Backends
from qagplus_gateway.web.api import Api
from qagplus_gateway.web.errors import answer_errors
from qagplus_gateway.web.guard import add_security_headers
from qagplus_serving.gate import Gate

# Stated here because the system's table may be wrong, and a browser refuses a module of the wrong type.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class PageServer:
    def __init__(self, settings: ServerSettings, gate: Gate, backends: Backends) -> None:
        self._settings, self._api = settings, Api(settings, gate, backends)
        app = web.Application(middlewares=[answer_errors])
        app.on_response_prepare.append(add_security_headers)
        app.add_routes([*self._api.routes(), *_static_routes()])
        self._runner = web.AppRunner(
            app,
            access_log=None,  # The gate logs each call.
            handler_cancellation=True,  # A closed tab stops its quiz.
            auto_decompress=False,
            shutdown_timeout=1,
        )

    async def start(self) -> str:
        """Returns the page's address."""
        host, port, tls = self._settings.host, self._settings.http_port, self._tls()
        await self._runner.setup()
        try:
            # To gRPC "::" means IPv4 as well, which asyncio spells None.
            await web.TCPSite(self._runner, None if host == "::" else host, port, ssl_context=tls).start()
        except OSError as error:
            raise QagError(
                f"Cannot serve the page on port {port} of {host}: is it in use? "
                "Choose another with --http-port, or turn the page off with --http-port -1"
            ) from error
        name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        return f"{'https' if tls else 'http'}://{name}:{self._runner.addresses[0][1]}/"

    async def stop(self) -> None:
        for site in self._runner.sites:
            await site.stop()
        await self._api.drain(self._settings.drain_seconds)
        await self._runner.cleanup()

    def _tls(self) -> ssl.SSLContext | None:
        if not self._settings.tls_cert:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self._settings.tls_cert, self._settings.tls_key)
        return context


def _static_routes() -> Iterator[web.RouteDef]:
    for path in Path(__file__).with_name("static").iterdir():
        if path.suffix in _MEDIA_TYPES:
            yield _file_route(path)


def _file_route(path: Path) -> web.RouteDef:
    body = path.read_bytes()

    async def send(request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=_MEDIA_TYPES[path.suffix], charset="utf-8")

    return web.get("/" if path.name == "index.html" else f"/{path.name}", send)
