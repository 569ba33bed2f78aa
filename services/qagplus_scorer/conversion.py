"""Converts an encoder that comes without safetensors or tokenizer.json.

That takes torch and transformers, so it runs once, in a process of its own.
"""

import hashlib
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from qagplus.errors import QagError
from qagplus_serving.runtime.cache import cache_root
from qagplus_serving.runtime.checkpoint import Checkpoint


def needs_conversion(checkpoint: Checkpoint) -> bool:
    return not (checkpoint.file("tokenizer.json").exists() and any(checkpoint.folder.glob("model*.safetensors")))


def converted_folder(name: str) -> Path:
    local_files = [(path.name, path.stat().st_mtime_ns) for path in sorted(Path(name).glob("*")) if path.is_file()]
    return cache_root() / f"converted-{hashlib.sha256(repr((name, local_files)).encode()).hexdigest()[:12]}"


def converted(name: str) -> Path:
    folder = converted_folder(name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "convert.lock"):
            if not folder.exists():
                scratch = folder.parent / "unconverted"
                shutil.rmtree(scratch, ignore_errors=True)
                _convert(name, scratch)
                scratch.rename(folder)
    return folder


def _convert(name: str, folder: Path) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise QagError(
            f"{name} comes without model.safetensors or tokenizer.json, and converting it needs torch and "
            'transformers: in a clone, run pip install ".[train]"'
        )
    print(f"Converting {name} with transformers; this happens once", file=sys.stderr, flush=True)
    command = [sys.executable, "-P", "-m", "qagplus_scorer.training.convert", name, str(folder)]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if run.returncode:
        cause = run.stdout.strip() or f"exit status {run.returncode}"
        raise QagError(f"Could not convert {name}: {cause.splitlines()[0]}")
