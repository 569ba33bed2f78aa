"""Reads pretrained checkpoints and our adapters, without torch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from qagplus.errors import InvalidInputError, QagError
from qagplus.sentences import Span

_FILES = ["config.json", "tokenizer.json", "model*.safetensors", "model.safetensors.index.json"]


class Checkpoint:
    """A local folder, or a Hugging Face model that is downloaded on first use."""

    def __init__(self, name: str) -> None:
        self.folder = Path(name) if Path(name).is_dir() else _download(name)
        self.config: dict[str, Any] = json.loads(self.file("config.json").read_bytes())
        self._shards: dict[str, Path] = {}
        for path in self.folder.glob("model*.safetensors"):
            with safe_open(path, "numpy") as shard:
                self._shards.update(dict.fromkeys(shard.keys(), path))

    def file(self, name: str) -> Path:
        return self.folder / name

    def __contains__(self, name: str) -> bool:
        return name in self._shards

    def __getitem__(self, name: str) -> np.ndarray:
        # Opened for each tensor, so that the pages of a large shard do not stay mapped.
        with safe_open(self._shards[name], "numpy") as shard:
            return shard.get_tensor(name).astype(np.float32, copy=False)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:
        raise QagError(f"Could not download {name} from Hugging Face: {str(error).splitlines()[0]}") from error


class Adapter:
    """Trained weights, and the name of the backbone that they adapt."""

    def __init__(self, path: Path, holding: str) -> None:
        """`holding` ends the name of a tensor that only the right kind of adapter has."""
        self.path = path
        try:
            with safe_open(path, "numpy") as file:
                self.backbone: str = file.metadata()["backbone"]
                names = file.keys()
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise InvalidInputError(f"{path} is not an adapter that `qagplus train` wrote") from error
        if not any(name.endswith(holding) for name in names):
            raise InvalidInputError(f"{path} is an adapter for another service")

    def weights(self) -> dict[str, np.ndarray]:
        with safe_open(self.path, "numpy") as file:
            return {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118


class Vocabulary:
    """A tokenizer that treats users' text as text, even where it spells a control token."""

    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def encode_with_offsets(self, text: str) -> tuple[list[int], list[Span]]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        return encoding.ids, [Span(*offsets) for offsets in encoding.offsets]

    def decode(self, tokens: Sequence[int]) -> str:
        """Control tokens stay in the text, where the filters will see them."""
        return self._tokenizer.decode(list(tokens), skip_special_tokens=False)
