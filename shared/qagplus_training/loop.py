"""The training loop: seeded, resumable, with progress."""

import hashlib
import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import torch
from safetensors.torch import load_file
from safetensors.torch import save as serialize
from torch import Tensor, nn
from tqdm import tqdm

from qagplus.errors import InvalidInputError
from qagplus.files import replacing
from qagplus_training.settings import TrainingSettings

Batch = TypeVar("Batch")
CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_SECONDS = 120
_WARM_UP_STEPS = 10
_REPORT_STEPS = 25


def fit(
    model: nn.Module,
    batches: Sequence[Batch],
    losses: Callable[[Batch], dict[str, Tensor]],
    settings: TrainingSettings,
    learning_rate: Callable[[str], float],
    *,
    save: Callable[[], None] | None = None,
    adam: dict[str, Any] | None = None,
    identity: Sequence[object] = (),
) -> None:
    """Minimises the "loss" entry of `losses`, one step a batch; the other entries are only reported.

    The rate falls to zero with the batches or the time budget, whichever runs out first. `save` writes the result, by
    default as an adapter. `identity` is whatever a resumed run must share beyond its backbone and batches.
    """
    trainable = {name: value for name, value in model.named_parameters() if value.requires_grad}
    peaks = [learning_rate(name) * settings.rate for name in trainable]
    groups = [{"params": [value]} for value in trainable.values()]
    optimizer = torch.optim.AdamW(groups, fused=True, **adam or {"betas": (0.9, 0.98)})
    checkpoint = settings.output / CHECKPOINT
    fingerprint = hashlib.sha256(repr((settings.backbone, batches, *identity)).encode()).hexdigest()
    step, spent = 0, 0.0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        if state["fingerprint"] != fingerprint:
            raise InvalidInputError(
                f"{checkpoint} belongs to a run on other data or settings: choose another output folder"
            )
        model.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        step, spent = state["step"], state["seconds"]
        del state
        print(f"Resuming at step {step}", file=sys.stderr)
    elif settings.start_from:
        model.load_state_dict(load_file(settings.start_from), strict=False)

    def save_all() -> None:
        state = {"fingerprint": fingerprint, "weights": trainable, "optimizer": optimizer.state_dict()}
        with replacing(checkpoint) as scratch:
            torch.save({**state, "step": step, "seconds": spent}, scratch)
        if save:
            save()
        else:
            _save_adapter(trainable, settings.output / "adapter.safetensors", settings.backbone)

    settings.output.mkdir(parents=True, exist_ok=True)
    recent: dict[str, list[float]] = defaultdict(list)
    saved_at = spent
    with tqdm(total=len(batches), initial=step, unit="step", desc="Training", disable=None) as bar:
        while (progress := max(step / len(batches), spent / (60 * settings.minutes))) < 1:
            started = time.monotonic()
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * min((step + 1) / _WARM_UP_STEPS, 1, 1.5 * (1 - progress))
            torch.manual_seed(settings.seed + step)
            terms = losses(batches[step])
            terms["loss"].backward()
            nn.utils.clip_grad_norm_(trainable.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            step, spent = step + 1, spent + time.monotonic() - started
            bar.update()
            for name, value in terms.items():
                recent[name].append(value.item())
            if step % _REPORT_STEPS == 0 or step in (1, len(batches)):
                means = {name: round(fmean(values), 3) for name, values in recent.items()}
                bar.write(json.dumps({"step": step, "of": len(batches), "seconds": round(spent), **means}), sys.stderr)
                recent.clear()
            if spent - saved_at > _CHECKPOINT_SECONDS:
                save_all()
                saved_at = spent
    save_all()
    print(f"Trained {step} steps in {spent / 60:.1f} minutes", file=sys.stderr)


def _save_adapter(weights: dict[str, Tensor], path: Path, backbone: str) -> None:
    tensors = {name: value.detach().half() for name, value in weights.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(serialize(tensors, {"format_version": "1", "backbone": backbone}))
