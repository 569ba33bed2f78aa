"""The errors that QAG+ raises. Each has one gRPC status and a stable reason."""


class QagError(Exception):
    """A failure whose message is fit to show to a user."""

    status = "INTERNAL"
    reason = "INTERNAL"


class InvalidInputError(QagError):
    """The input is empty, malformed, unreadable or past a limit. Retrying cannot help."""

    status = "INVALID_ARGUMENT"
    reason = "INVALID_INPUT"


class OverloadedError(QagError):
    """A service has no room for the request now. Try again after `retry_after` seconds."""

    status = "RESOURCE_EXHAUSTED"
    reason = "OVERLOADED"

    def __init__(self, message: str, retry_after: float = 1.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnavailableError(QagError):
    """A service cannot be reached, or is still loading."""

    status = "UNAVAILABLE"
    reason = "SERVICE_UNAVAILABLE"


class DeadlineError(QagError):
    """The call's deadline passed."""

    status = "DEADLINE_EXCEEDED"
    reason = "DEADLINE_EXCEEDED"


class UnauthenticatedError(QagError):
    """The gateway wants a bearer token and did not get the right one."""

    status = "UNAUTHENTICATED"
    reason = "BAD_TOKEN"
