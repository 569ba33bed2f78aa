import json
from contextlib import ExitStack
from types import SimpleNamespace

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


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Tiny backbones, and adapters trained on them for a few steps by the real command."""
    from qagplus.cli import main
    from tests import tiny

    root = tmp_path_factory.mktemp("tiny")
    data = root / "items.jsonl"
    data.write_text(json.dumps(tiny.ITEM) + "\n")
    t5, decoder = tiny.build_t5(root / "t5"), tiny.build_decoder(root / "decoder")
    for model, backbone in (("generator", t5), ("writer", decoder)):
        arguments = ["train", model, data, "-o", root / model, "--backbone", backbone, "--epochs", 40, "--rate", 5]
        assert main(list(map(str, arguments))) == 0
    adapters = {model: root / model / "adapter.safetensors" for model in ("generator", "writer")}
    labels = root / "labels.jsonl"
    labels.write_text("\n".join(map(json.dumps, tiny.labelled_items())))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QAGPLUS_CACHE", str(root / "cache"))
        assert main(["train", "critic", str(labels), "-o", str(root), "--backbone", str(decoder)]) == 0
    adapters["critic"] = root / "critic.safetensors"
    environment = {
        "QAGPLUS_CRITIC": str(adapters["critic"]),
        "QAGPLUS_CACHE": str(root / "cache"),
        "QAGPLUS_GENERATOR_ADAPTER": str(adapters["generator"]),
        "QAGPLUS_WRITER_ADAPTER": str(adapters["writer"]),
        "QAGPLUS_SCORER_MODEL": str(t5),
    }
    return SimpleNamespace(data=data, t5=t5, decoder=decoder, environment=environment, **adapters)
