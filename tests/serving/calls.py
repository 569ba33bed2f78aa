"""Requests that the serving tests share."""

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from qagplus.client import add_event
from qagplus.v1 import distractor_pb2, distractor_pb2_grpc
from qagplus.v1.common_pb2 import Quiz
from tests.servers import PATIENCE, example

PASSAGE = example("archaeology")
OPTIONS_REQUEST = distractor_pb2.WriteOptionsRequest(
    paragraph="Bees make honey from nectar.", questions=[{"question": "What do bees make?", "answer": "honey"}]
)


def plain_channel(address):
    """A connection of its own, with none of our retries, balancing or health checks."""
    return grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)])


def start_writing(channel):
    return distractor_pb2_grpc.DistractorServiceStub(channel).WriteOptions.future(OPTIONS_REQUEST, timeout=PATIENCE)


def health(address, service=""):
    with plain_channel(address) as channel:
        request = health_pb2.HealthCheckRequest(service=service)
        response = health_pb2_grpc.HealthStub(channel).Check(request, timeout=PATIENCE)
    return response.ServingStatus.Name(response.status)


def score(client):
    return client.score("Bees make honey.", "What do bees make?", ["Honey", "Bread"]).probabilities


def collected(events):
    quiz = Quiz()
    for event in events:
        add_event(quiz, event)
    return quiz
