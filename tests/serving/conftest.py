from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from qagplus.client import Client
from tests.servers import PATIENCE, addresses
from tests.serving.staged import StagedServer


@pytest.fixture
def stack():
    """Stops, after the test, what the test started."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack):
    return lambda service, **settings: stack.enter_context(StagedServer(service, **settings))


@pytest.fixture(scope="session")
def distractor():
    with StagedServer("distractor") as server:
        yield server


@pytest.fixture(scope="session")
def backends(toy_models, distractor):
    """Gateway settings for the shared model servers, with the distractor service that can be held."""
    return addresses(toy_models | {"distractor": distractor})


@pytest.fixture(scope="session")
def gateway(backends):
    with StagedServer("gateway", **backends) as server:
        yield server


@pytest.fixture
def client(gateway, connect):
    return connect(gateway.address)


@pytest.fixture
def connect(stack):
    return lambda address, **options: stack.enter_context(Client(address, **{"timeout": PATIENCE} | options))


@pytest.fixture
def pool():
    """Threads for blocking calls. It does not wait for them at the end: a failed test may have left some held."""
    executor = ThreadPoolExecutor(32)
    yield executor
    executor.shutdown(wait=False, cancel_futures=True)
