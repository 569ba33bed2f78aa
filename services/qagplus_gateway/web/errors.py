"""Turns typed errors into HTTP answers."""

import math

from aiohttp import web
from aiohttp.typedefs import Handler

from qagplus.errors import OverloadedError, QagError

_HTTP_STATUSES = {
    "INVALID_ARGUMENT": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "RESOURCE_EXHAUSTED": 429,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}


def error_body(error: QagError) -> dict[str, dict[str, str]]:
    return {"error": {"status": error.status, "reason": error.reason, "message": str(error)}}


@web.middleware
async def answer_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except QagError as error:
        response = web.json_response(error_body(error), status=_HTTP_STATUSES.get(error.status, 500))
        if isinstance(error, OverloadedError):
            response.headers["Retry-After"] = str(math.ceil(error.retry_after))
        if response.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response
