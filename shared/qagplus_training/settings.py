"""What a training run is told."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TrainingSettings:
    data: list[Path]
    output: Path
    backbone: str
    paragraphs: Sequence[Path] = ()
    """Data sets that hold the paragraphs which exam items name by hash."""
    start_from: Path | None = None
    minutes: float = math.inf
    epochs: int = 1
    rate: float = 1.0
    """Multiplies every learning rate."""
    seed: int = 0
    limit: int | None = None
    """The most items that an answer model takes from each file."""
    tokens: int | None = None
    """How many tokens an answer model reads for each option."""
