"""What every request passes, whatever its transport: token, admission, request id, log line, metrics and trace."""

import asyncio
import hmac
import logging
import re
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from opentelemetry import propagate
from opentelemetry.trace import SpanKind

from qagplus.channel import REQUEST_ID_KEY
from qagplus.errors import OverloadedError, QagError, UnauthenticatedError, UnavailableError
from qagplus_serving import metrics
from qagplus_serving.logs import log
from qagplus_serving.tracing import tracer

_DEFAULT_SECONDS = 3600.0


@dataclass(frozen=True)
class Call:
    request_id: str
    deadline: float

    def onward(self) -> dict[str, Any]:
        """Arguments that carry the deadline, request id and trace into a call to another service."""
        headers = {REQUEST_ID_KEY: self.request_id}
        propagate.inject(headers)
        return {"timeout": max(self.deadline - time.monotonic(), 0.001), "metadata": tuple(headers.items())}


current_call: ContextVar[Call] = ContextVar("current_call")


class Gate:
    def __init__(self, service: str, max_requests: int, token: str | None = None) -> None:
        self.ready = False
        self.arrivals = 0
        self.usage = metrics.UsageMeter(max_requests)
        self._service, self._max_requests, self._token = service, max_requests, token
        self._typical_seconds = 2.0

    def check_token(self, authorization: str) -> None:
        if self._token and not hmac.compare_digest(
            authorization.encode(errors="replace"), f"Bearer {self._token}".encode()
        ):
            raise UnauthenticatedError("This server needs a bearer token, and the request's is missing or wrong")

    @contextmanager
    def admit(
        self, method: str, headers: Mapping[str, str], seconds: float | None = None, counted: bool = True
    ) -> Iterator[None]:
        """Runs one request, or refuses it at once. Whatever goes wrong inside comes out as a QagError."""
        self.arrivals += 1
        given = headers.get(REQUEST_ID_KEY, "")
        request_id = given if re.fullmatch(r"[\w.-]{1,64}", given, re.ASCII) else uuid.uuid4().hex[:16]
        started, code = time.monotonic(), "OK"
        seconds = _DEFAULT_SECONDS if seconds is None else min(seconds, 24 * _DEFAULT_SECONDS)
        current_call.set(Call(request_id, started + seconds))
        fields: dict[str, Any] = {"request_id": request_id, "method": method}
        quiet = {"record_exception": False, "set_status_on_exception": False}
        with tracer.start_as_current_span(method, propagate.extract(headers), SpanKind.SERVER, fields, **quiet) as span:  # type: ignore[arg-type]
            try:
                self.check_token(headers.get("authorization", ""))
                if not self.ready:
                    raise UnavailableError(f"The {self._service} service is still loading")
                with self._place(counted):
                    yield
            except QagError as error:
                code = error.status
                raise
            except (asyncio.CancelledError, GeneratorExit, ConnectionError):
                code = "CANCELLED"
                raise
            except Exception as error:
                code = "INTERNAL"
                log.exception("request failed", extra={"fields": fields})
                raise QagError(f"The {self._service} service failed; its log has request {request_id}") from error
            finally:
                elapsed = time.monotonic() - started
                span.set_attribute("code", code)
                metrics.REQUEST_SECONDS.labels(method, code).observe(elapsed)
                level = logging.INFO if code in ("OK", "CANCELLED", "INVALID_ARGUMENT") else logging.WARNING
                log.log(level, "request", extra={"fields": {**fields, "code": code, "seconds": round(elapsed, 3)}})

    @contextmanager
    def _place(self, counted: bool) -> Iterator[None]:
        if not counted:
            yield
            return
        if self.usage.running >= self._max_requests:
            # With every place taken, one comes free about this often.
            delay = min(max(self._typical_seconds / self._max_requests, 0.2), 30.0)
            raise OverloadedError(
                f"The {self._service} service is at its limit of {self._max_requests} requests", delay
            )
        started = time.monotonic()
        with self.usage.request(), metrics.QUEUE_DEPTH.track_inprogress():
            yield
        self._typical_seconds += (time.monotonic() - started - self._typical_seconds) / 4
