"""Keeps other sites' pages from making the calls, and the page from loading anything but its own files."""

import ipaddress

from aiohttp import web

from qagplus.errors import QagError
from qagplus.settings import ServerSettings

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # The browser then refuses to parse any string as markup.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class CrossSiteError(QagError):
    """The request may have been made by another site's page."""

    status = "PERMISSION_DENIED"
    reason = "CROSS_SITE"


async def add_security_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def check_caller(request: web.Request, settings: ServerSettings) -> None:
    if not _is_same_origin(request):
        raise CrossSiteError("Another site's page may not call this server")
    # Any site can point its own name at this server, and is then of the same origin (DNS rebinding).
    # It would have neither the token nor a certificate for that name.
    if not (settings.token or settings.tls_cert or _has_own_name(request, settings.host)):
        raise CrossSiteError(
            "Open the page at localhost or by IP address; other host names work once the server has a token or TLS"
        )


def _is_same_origin(request: web.Request) -> bool:
    """Browsers send Sec-Fetch-Site to HTTPS and loopback, and Origin everywhere. Other programs send neither."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is None or origin.partition("://")[2] == request.host


def _has_own_name(request: web.Request, listening_on: str) -> bool:
    try:
        name = request.url.host or ""
        if name not in ("localhost", listening_on.lower()):
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
