"""How clients and the gateway reach a service, and what its failures mean."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2

from qagplus import errors, limits

REQUEST_ID_KEY = "x-request-id"
STATUS_KEY = "grpc-status-details-bin"
_SERVICES = ("QuizService", "GeneratorService", "DistractorService", "ScorerService", "InfoService")
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "healthCheckConfig": {"serviceName": ""},
    "methodConfig": [
        {
            "name": [{"service": f"qagplus.v1.{service}"} for service in _SERVICES],
            "retryPolicy": {
                "maxAttempts": 5,
                "initialBackoff": "0.15s",
                "maxBackoff": "1s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE"],
            },
        }
    ],
}
CHANNEL_OPTIONS: list[tuple[str, Any]] = [
    ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
    # Servers retire connections every few seconds; each time, the name is looked up again and new replicas found.
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    # Despite its name, how long to wait for an address that never answers, as a lost node's does.
    ("grpc.min_reconnect_backoff_ms", 5_000),
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    ("grpc.per_rpc_retry_buffer_size", limits.MESSAGE_BYTES),
    # A proxy set for the web must not be handed passages.
    ("grpc.enable_http_proxy", 0),
]
_ERRORS = {
    kind.status: kind for kind in (errors.InvalidInputError, errors.UnavailableError, errors.UnauthenticatedError)
}


@contextmanager
def typed_errors(peer: str) -> Iterator[None]:
    """Raises a failed call to `peer` as one of `qagplus.errors`."""
    try:
        yield
    except grpc.RpcError as error:
        raise _typed(error, peer) from error


def is_connection_failure(error: Any) -> bool:
    """True when the server went away, rather than answering that a service behind it is down."""
    return error.code() == grpc.StatusCode.UNAVAILABLE and _status(error) is None


def _status(error: Any) -> status_pb2.Status | None:
    packed = [value for key, value in tuple(error.trailing_metadata() or ()) if key == STATUS_KEY]
    return status_pb2.Status.FromString(packed[0]) if packed else None


def _typed(error: Any, peer: str) -> errors.QagError:
    if is_connection_failure(error):
        return errors.UnavailableError(f"{peer} is not reachable, or not ready")
    if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
        return errors.DeadlineError(f"{peer} did not answer before the deadline")
    if error.code() == grpc.StatusCode.UNIMPLEMENTED:
        return errors.QagError(f"{peer} does not offer this call; is the address that of another service?")
    if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
        retry = error_details_pb2.RetryInfo()
        if any(detail.Unpack(retry) for detail in (_status(error) or status_pb2.Status()).details):
            return errors.OverloadedError(error.details(), retry.retry_delay.ToTimedelta().total_seconds())
        # gRPC uses the same code for a message that is too large.
        return errors.InvalidInputError(f"The request is larger than the limit of {limits.MESSAGE_BYTES:,} bytes")
    return _ERRORS.get(error.code().name, errors.QagError)(error.details())
