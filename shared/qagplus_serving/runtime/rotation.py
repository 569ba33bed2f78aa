"""The rotation that makes per-row int8 accurate.

A few activation channels are hundreds of times larger than the rest, and would take a row's whole int8 range.
Multiplying activations and weights by one orthogonal matrix leaves their product unchanged and spreads those
channels over their neighbours. It needs no calibration data.
"""

from functools import reduce

import numpy as np

BLOCK = 64
HADAMARD = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8).astype(np.float32)


def quantize_weight(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rotates an (outputs, inputs) matrix; returns it as int8, with a scale for each output."""
    rotated = (weight.reshape(-1, BLOCK) @ HADAMARD).reshape(weight.shape)
    scale = np.maximum(np.maximum(rotated.max(axis=1), -rotated.min(axis=1)), 1e-12) / 127
    rotated /= scale[:, None]
    return np.rint(rotated, out=rotated).astype(np.int8), scale
