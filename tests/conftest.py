from contextlib import ExitStack

import pytest
from hypothesis import settings

from qagplus.client import Client
from qagplus.settings import MODEL_SERVICES
from tests.servers import ToyServer, addresses

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def toy_models():
    with ExitStack() as stack:
        yield {service: stack.enter_context(ToyServer(service)) for service in MODEL_SERVICES}


@pytest.fixture(scope="session")
def toy_gateway(toy_models):
    with ToyServer("gateway", **addresses(toy_models)) as gateway:
        yield gateway


@pytest.fixture
def client(toy_gateway):
    with Client(toy_gateway.address) as client:
        yield client
