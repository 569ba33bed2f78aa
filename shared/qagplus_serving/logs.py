"""JSON logs on standard error. They hold no request's text, so an exception is logged without its message."""

import json
import logging
import traceback
from datetime import UTC, datetime

log = logging.getLogger("qagplus")


class _JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            if record.name != log.name:
                # Libraries quote the exception, or a call's arguments, in their own message.
                entry["message"] = f"error in {record.name}"
            entry["error"] = record.exc_info[0].__name__
            entry["trace"] = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(record.exc_info[2])]
        return json.dumps(entry)


def configure(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter(service))
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    log.setLevel(level.upper())
