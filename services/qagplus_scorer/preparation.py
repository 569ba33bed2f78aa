"""Gets any answer model ready to serve."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from qagplus.errors import InvalidInputError
from qagplus_scorer.architectures import ENCODERS, LAYOUTS
from qagplus_scorer.conversion import converted, converted_folder, needs_conversion
from qagplus_scorer.export_encoder import export_encoder
from qagplus_serving.runtime.cache import ExportedModel, exported
from qagplus_serving.runtime.checkpoint import Checkpoint
from qagplus_serving.runtime.export_t5 import export_t5


class _NeedsConversionError(Exception):
    pass


def exported_answerer(name: str, device: str) -> ExportedModel:
    if Path(name).is_dir() and not Path(name, "config.json").exists():
        raise InvalidInputError(f"{name} is not a model's folder: it has no config.json")
    if not converted_folder(name).exists():
        try:
            return exported("scorer", name, None, device, _export)
        except _NeedsConversionError:
            pass
    return replace(exported("scorer", str(converted(name)), None, device, _export), backbone=name)


def _export(checkpoint: Checkpoint, adapter: dict[str, np.ndarray], folder: Path, precision: str) -> None:
    kind = checkpoint.config.get("model_type")
    if kind == "t5":
        export_t5(checkpoint, adapter, folder, precision)
    elif kind not in LAYOUTS:
        raise InvalidInputError(f"An answer model must be Flan-T5, {ENCODERS}, and this one is {kind}")
    elif needs_conversion(checkpoint):
        raise _NeedsConversionError
    else:
        export_encoder(checkpoint, folder, precision)
