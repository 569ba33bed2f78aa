"""Keeps exported models, so that each is downloaded and exported once."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from qagplus_serving.runtime.checkpoint import Adapter, Checkpoint

Exporter = Callable[[Checkpoint, dict[str, np.ndarray], Path, str], None]
_GRAPH_VERSION = 2
"""Raise it with any change to what an exporter writes."""


@dataclass(frozen=True)
class ExportedModel:
    folder: Path
    backbone: str
    adapter_digest: str
    precision: str


def cache_root() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("QAGPLUS_CACHE") or user_cache / "qagplus")


def exported(service: str, backbone: str, adapter: Adapter | None, device: str, export: Exporter) -> ExportedModel:
    """Exports on first use. Afterwards it writes nothing and needs no network."""
    # CUDA has no fast kernel for products that are quantised as they run.
    precision = "int8" if device == "cpu" else "float32"
    digest = hashlib.sha256(adapter.path.read_bytes()).hexdigest()[:12] if adapter else ""
    local_files = [(path.name, path.stat().st_mtime_ns) for path in sorted(Path(backbone).glob("*.safetensors"))]
    key = hashlib.sha256(repr((backbone, local_files, digest, _GRAPH_VERSION)).encode()).hexdigest()[:12]
    folder = cache_root() / f"{service}-{precision}-{key}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "export.lock"):
            if not folder.exists():
                print(f"Preparing {backbone} for the {service}; this happens once", file=sys.stderr, flush=True)
                scratch = folder.parent / "unfinished"
                shutil.rmtree(scratch, ignore_errors=True)
                scratch.mkdir()
                checkpoint = Checkpoint(backbone)
                export(checkpoint, adapter.weights() if adapter else {}, scratch, precision)
                shutil.copyfile(checkpoint.file("tokenizer.json"), scratch / "tokenizer.json")
                scratch.rename(folder)
    return ExportedModel(folder, backbone, digest, precision)
