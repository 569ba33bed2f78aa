"""The services, and the settings of a server. Each setting has a flag and a QAGPLUS_ environment variable."""

import os
import re
from dataclasses import dataclass, field, fields
from typing import Any

from qagplus.errors import InvalidInputError

PORTS = {"gateway": 50051, "generator": 50052, "distractor": 50053, "scorer": 50054}
MODEL_SERVICES = ("generator", "distractor", "scorer")
LIVENESS = "liveness"
"""The health service name that answers as long as the process does. The empty name is readiness."""


def _setting(default: Any, kind: type, meaning: str) -> Any:
    return field(default=default, metadata={"type": kind, "help": meaning})


@dataclass(frozen=True)
class ServerSettings:
    host: str = _setting("127.0.0.1", str, "address to listen on")
    port: int | None = _setting(None, int, "gRPC port of the gateway, or of the named service; 0 picks a free one")
    http_port: int = _setting(8080, int, "port of the gateway's web page; 0 picks a free one, -1 turns it off")
    metrics_port: int | None = _setting(None, int, "port for Prometheus metrics")
    probe_port: int | None = _setting(None, int, "a second port with health checks alone, never under TLS")
    device: str = _setting("cpu", str, "cpu or cuda")
    threads: int | None = _setting(None, int, "threads for a model; by default the CPU limit")
    max_requests: int | None = _setting(
        None, int, "requests at once before refusing; by default 8 or, for a model, 256"
    )
    drain_seconds: float = _setting(300.0, float, "how long running requests may go on after SIGTERM")
    log_level: str = _setting("info", str, "info, warning or error")
    generator_address: str = _setting(f"127.0.0.1:{PORTS['generator']}", str, "where the gateway finds the generator")
    distractor_address: str = _setting(f"127.0.0.1:{PORTS['distractor']}", str, "where it finds the distractor service")
    scorer_address: str = _setting(f"127.0.0.1:{PORTS['scorer']}", str, "where it finds the scorer")
    generator_adapter: str | None = _setting(None, str, "an Info-HCVAE that you trained, in place of ours")
    writer_adapter: str | None = _setting(None, str, "an option writer that you trained, in place of ours")
    critic: str | None = _setting(None, str, "a critic that you trained, in place of ours")
    scorer_model: str = _setting("google/flan-t5-large", str, "an answer model's name or folder")
    paper_model: str = _setting("openai-community/gpt2", str, "a GPT-2 model's name or folder, for the paper recipe")
    vectors: str | None = _setting(None, str, "a word2vec file or gensim-data name, in place of that model's own")
    tls_cert: str | None = _setting(None, str, "PEM certificate chain that turns on TLS for the gateway")
    tls_key: str | None = _setting(None, str, "PEM private key of that certificate")
    token: str | None = field(default=None, repr=False, metadata={"type": str})
    """The bearer token that the gateway demands. It has no flag, since process lists show flags."""

    def __post_init__(self) -> None:
        for name, choices in (("device", ("cpu", "cuda")), ("log_level", ("info", "warning", "error"))):
            if getattr(self, name) not in choices:
                raise InvalidInputError(f"The {name} setting must be one of: {', '.join(choices)}")
        if bool(self.tls_cert) != bool(self.tls_key):
            raise InvalidInputError("TLS needs both a certificate and its key")
        for name in ("port", "http_port", "metrics_port", "probe_port"):
            if not -(name == "http_port") <= (getattr(self, name) or 0) <= 65535:
                raise InvalidInputError(f"The {name} setting must be from 0 to 65535")
        for name in ("threads", "max_requests"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise InvalidInputError(f"The {name} setting must be at least 1")
        if not 0 <= self.drain_seconds <= 86_400:
            raise InvalidInputError("The drain_seconds setting must be from 0 to 86400")
        if self.token is not None:
            check_token(self.token)

    @classmethod
    def load(cls, **flags: Any) -> "ServerSettings":
        """From the environment, with each of `flags` that is not None on top."""
        values = {}
        for setting in fields(cls):
            if flags.get(setting.name) is not None:
                values[setting.name] = flags[setting.name]
            elif text := os.environ.get(variable(setting.name)):
                try:
                    values[setting.name] = setting.metadata["type"](text.strip())
                except ValueError as error:
                    raise InvalidInputError(f"{variable(setting.name)} must be a number") from error
        return cls(**values)

    def as_environment(self) -> dict[str, str]:
        return {variable(name): "" if value is None else str(value) for name, value in vars(self).items()}


def check_token(token: str) -> None:
    """A blank token would leave the gateway open, and no header can carry other characters."""
    if not re.fullmatch(r"[!-~]+( +[!-~]+)*", token):
        raise InvalidInputError("The token must be one line of printable ASCII characters")


def variable(setting: str) -> str:
    return f"QAGPLUS_{setting.upper()}"
