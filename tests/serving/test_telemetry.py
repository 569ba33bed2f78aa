"""Metrics, logs and traces."""

import json
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from qagplus.channel import REQUEST_ID_KEY
from qagplus.errors import QagError
from qagplus.settings import MODEL_SERVICES, PORTS
from qagplus.v1 import quiz_pb2, quiz_pb2_grpc
from tests.servers import PATIENCE, addresses
from tests.serving.calls import PASSAGE, collected, plain_channel


def quotes_passage(text):
    words = PASSAGE.split()
    return any(" ".join(words[start : start + 4]) in text for start in range(len(words) - 3))


def generate(gateway, **headers):
    with plain_channel(gateway.address) as channel:
        request = quiz_pb2.GenerateQuizRequest(passage=PASSAGE, count=2)
        quiz_pb2_grpc.QuizServiceStub(channel).GenerateQuiz(request, metadata=tuple(headers.items()), timeout=PATIENCE)


def test_metrics_count_items_requests_and_batches(gateway, distractor, client):
    def readings():
        return [
            gateway.metric("qagplus_items_accepted_total"),
            gateway.metric("qagplus_items_rejected_total"),
            gateway.metric("qagplus_request_seconds_count", method="StreamQuiz", code="OK"),
            distractor.metric("qagplus_batch_size_count"),
            distractor.metric("qagplus_batch_tokens_count"),
        ]

    before = readings()
    # More items than one paragraph can give, so that some candidates are dropped.
    events = list(client.stream(max(PASSAGE.split("\n\n"), key=len), 20))
    accepted, rejected, requests, *batches = (now - then for now, then in zip(readings(), before, strict=True))
    assert accepted == len(collected(events).items) > 0
    assert rejected == max(event.progress.rejected for event in events) > 0
    assert requests == 1
    assert batches[0] == batches[1] > 0
    assert all(each.labels["reason"] for each in gateway.samples() if each.name == "qagplus_items_rejected_total")


@pytest.mark.parametrize("given", [None, "lesson-7.b", "not an id"])
def test_one_request_id_runs_through_every_services_json_log(gateway, distractor, toy_models, given):
    generate(gateway, **({REQUEST_ID_KEY: given} if given else {}))
    request_id = gateway.records(method="GenerateQuiz")[-1]["request_id"]
    assert (request_id == given) == (given == "lesson-7.b")
    for service, server in (toy_models | {"distractor": distractor, "gateway": gateway}).items():
        assert {entry["method"] for entry in server.records(request_id=request_id, service=service)} - {"Info"}
        assert not quotes_passage(server.log)
    assert all(json.loads(line)["time"] for line in distractor.log.splitlines())


def test_an_internal_error_is_logged_with_its_place_and_without_the_passage(gateway, distractor, client):
    with distractor.holding("fault"), pytest.raises(QagError, match="The distractor service failed") as raised:
        client.generate(PASSAGE, 1)
    assert type(raised.value) is QagError
    entry = distractor.logged(message="request failed", request_id=str(raised.value).split()[-1])
    assert entry["error"] == "ValueError"
    assert "staged.py" in entry["trace"][-1]
    assert distractor.logged(message="error in asyncio")["error"] == "ValueError"
    assert not quotes_passage(f"{raised.value} {gateway.log} {distractor.log}")
    assert client.generate(PASSAGE, 1).items


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = []

    def Export(self, request, context):
        for each in request.resource_spans:
            (name,) = (pair.value.string_value for pair in each.resource.attributes if pair.key == "service.name")
            self.spans += [(name, span) for scope in each.scope_spans for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()


def test_spans_join_the_callers_trace_across_services(start, stack):
    collector, receiver = Collector(), grpc.server(ThreadPoolExecutor(1))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, receiver)
    port = receiver.add_insecure_port("127.0.0.1:0")
    receiver.start()
    stack.callback(receiver.stop, 0)
    environment = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}", "no_grpc_proxy": "127.0.0.1"}
    models = {service: start(service, environment=environment) for service in MODEL_SERVICES}
    gateway = start("gateway", environment=environment, **addresses(models))
    trace_id, caller = "ab" * 16, "cd" * 8
    generate(gateway, traceparent=f"00-{trace_id}-{caller}-01")

    # Spans not yet sent go out as a server stops.
    servers = [gateway, *models.values()]
    for server in servers:
        server.process.terminate()
    assert [server.process.wait(PATIENCE) for server in servers] == [0] * 4
    assert {name for name, _ in collector.spans} == {f"qagplus-{service}" for service in PORTS}
    assert {span.trace_id.hex() for _, span in collector.spans} == {trace_id}
    (root,) = (span for name, span in collector.spans if name == "qagplus-gateway")
    assert (root.name, root.parent_span_id.hex()) == ("GenerateQuiz", caller)
    assert {span.parent_span_id for _, span in collector.spans if span is not root} == {root.span_id}
    assert not quotes_passage(str(collector.spans))
