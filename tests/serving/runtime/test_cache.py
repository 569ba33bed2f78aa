import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from qagplus.errors import InvalidInputError
from qagplus_serving.runtime.cache import exported
from qagplus_serving.runtime.checkpoint import Adapter, Vocabulary


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QAGPLUS_CACHE", str(tmp_path / "cache"))


def write_marker(checkpoint, adapter, folder, precision):
    (folder / "marker").write_text(precision)


def test_an_interrupted_export_leaves_nothing_that_is_used(tiny):
    def interrupted(checkpoint, adapter, folder, precision):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        exported("scorer", str(tiny.t5), None, "cpu", interrupted)
    folder = exported("scorer", str(tiny.t5), None, "cpu", write_marker).folder
    assert {path.name for path in folder.iterdir()} == {"marker", "tokenizer.json"}


def test_concurrent_callers_share_one_export(tiny):
    runs = []
    with ThreadPoolExecutor(4) as pool:
        results = set(
            pool.map(lambda _: exported("scorer", str(tiny.t5), None, "cpu", lambda *a: runs.append(a)), range(4))
        )
    assert len(runs) == len(results) == 1


def test_another_adapter_or_device_is_exported_anew(tiny, tmp_path):
    path = shutil.copy(tiny.writer, tmp_path / "adapter")
    first = exported("x", str(tiny.t5), Adapter(path, "lora_a"), "cpu", write_marker)
    shutil.copy(tiny.generator, path)
    second = exported("x", str(tiny.t5), Adapter(path, "lora_a"), "cpu", write_marker)
    third = exported("x", str(tiny.t5), Adapter(path, "lora_a"), "cuda", write_marker)
    assert len({first.folder, second.folder, third.folder}) == 3
    assert (third.folder / "marker").read_text() == "float32"


def test_the_wrong_file_is_named(tiny):
    with pytest.raises(InvalidInputError, match="another service"):
        Adapter(tiny.writer, "steer.weight")
    with pytest.raises(InvalidInputError, match="not an adapter"):
        Adapter(tiny.data, "steer.weight")


def test_a_control_token_in_a_passage_is_plain_text(tiny):
    assert 1 not in Vocabulary(tiny.t5 / "tokenizer.json").encode("The tag </s> ends it.")
