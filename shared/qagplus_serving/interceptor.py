"""Passes gRPC calls through the gate, and turns typed errors into statuses."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2

from qagplus.channel import STATUS_KEY
from qagplus.errors import InvalidInputError, OverloadedError, QagError
from qagplus_serving.gate import Gate


class GateInterceptor(grpc.aio.ServerInterceptor):
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    async def intercept_service(self, continuation: Callable[[Any], Awaitable[Any]], details: Any) -> Any:
        handler = await continuation(details)
        # Health and reflection answer whatever the load, and need no token.
        if handler is None or not details.method.startswith("/qagplus."):
            return handler
        method = details.method.rpartition("/")[2]

        def parsed(request: bytes) -> Any:
            """Called inside the gate, so that a refused request is never parsed."""
            try:
                return handler.request_deserializer(request)
            except DecodeError as error:
                raise InvalidInputError("The request is malformed, or its text is not UTF-8") from error

        async def unary(request: bytes, context: Any) -> Any:
            async with self._admitted(method, context):
                response = await handler.unary_unary(parsed(request), context)
                if method == "Info":
                    response.usage.CopyFrom(self._gate.usage.read())
                return response

        async def stream(request: bytes, context: Any) -> None:
            async with (
                self._admitted(method, context),
                aclosing(handler.unary_stream(parsed(request), context)) as responses,
            ):
                async for response in responses:
                    try:
                        await context.write(response)
                    except grpc.aio.BaseError:
                        return  # The caller has left.

        if handler.response_streaming:
            return grpc.unary_stream_rpc_method_handler(stream, response_serializer=handler.response_serializer)
        return grpc.unary_unary_rpc_method_handler(unary, response_serializer=handler.response_serializer)

    @asynccontextmanager
    async def _admitted(self, method: str, context: Any) -> AsyncIterator[None]:
        headers = {key: value for key, value in context.invocation_metadata() if isinstance(value, str)}
        try:
            with self._gate.admit(method, headers, context.time_remaining(), counted=method != "Info"):
                yield
        except QagError as error:
            code = grpc.StatusCode[error.status]
            trailers: list[tuple[str, str | bytes]] = [(STATUS_KEY, _status(error, code).SerializeToString())]
            if self._gate.ready:
                # What is down lies behind this server and was retried here: more retries would multiply the load.
                trailers.append(("grpc-retry-pushback-ms", "-1"))
            await context.abort(code, str(error), tuple(trailers))


def _status(error: QagError, code: grpc.StatusCode) -> status_pb2.Status:
    status = status_pb2.Status(code=code.value[0], message=str(error))
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.reason, domain="qagplus"))
    if isinstance(error, OverloadedError):
        status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay=timedelta(seconds=error.retry_after)))
    return status
