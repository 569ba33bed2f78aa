"""OpenTelemetry traces, sent only when OTEL_EXPORTER_OTLP_ENDPOINT is set."""

import os
from importlib.metadata import version

from opentelemetry import trace

from qagplus.errors import QagError

tracer = trace.get_tracer("qagplus", version("qagplus"))


def configure(service: str) -> None:
    if not os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT"):
        return
    try:
        from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError as error:
        raise QagError("OTEL_EXPORTER_OTLP_ENDPOINT is set, but the `tracing` extra is not installed") from error
    provider = TracerProvider(resource=Resource.create({"service.name": f"qagplus-{service}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
