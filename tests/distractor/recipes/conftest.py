import pytest


@pytest.fixture(scope="session")
def gpt2(tmp_path_factory):
    from tests.tiny import build_gpt2

    return build_gpt2(tmp_path_factory.mktemp("gpt2"))
