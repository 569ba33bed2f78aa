"""Low-rank adapters over a frozen int8 backbone.

int8 products run twice as fast as bf16 ones on a CPU, and the adapter learns on the arithmetic that will serve it.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from qagplus_serving.runtime.rotation import BLOCK, HADAMARD, quantize_weight

_ROTATION = torch.from_numpy(HADAMARD).bfloat16()


def _rotate(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, BLOCK) @ _ROTATION).reshape(rows.shape)


def _int8_product(rows: Tensor, weight: Tensor) -> Tensor:
    """Consumes `rows`. The range stops at 126 because bf16 rounding may add one."""
    scale = (rows.abs().amax(dim=1, keepdim=True) / 126).clamp_min_(1e-30)
    return torch._int_mm(rows.div_(scale).round_().to(torch.int8), weight).bfloat16().mul_(scale)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, scale: Tensor) -> Tensor:
        context.save_for_backward(weight, scale)
        return _int8_product(_rotate(rows), weight.T).mul_(scale)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        weight, scale = context.saved_tensors
        return _rotate(_int8_product(gradient * scale, weight)), None, None


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus `lora_b @ lora_a` when it has a rank."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        weight, scale = quantize_weight(layer.weight.detach().float().numpy())
        self.weight, self.scale = torch.from_numpy(weight), torch.from_numpy(scale).bfloat16()
        self.rank = rank
        if rank:
            self.lora_a = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
            self.lora_b = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, hidden: Tensor) -> Tensor:
        rows = hidden.reshape(-1, hidden.shape[-1]).bfloat16()
        result = _FrozenProduct.apply(rows, self.weight, self.scale)
        if self.rank:
            result = result.addmm_(rows @ self.lora_a.bfloat16().T, self.lora_b.bfloat16().T)
        return result.reshape(*hidden.shape[:-1], -1)


def adapt(model: nn.Module, rank_of: Callable[[str], int]) -> None:
    """Freezes `model` and gives each linear layer an adapter of the rank that its name calls for.

    The output layer is left as it is. Its gradient is one large number and thousands of tiny ones, which int8 would
    round to zero, so that nothing would keep unlikely tokens unlikely.
    """
    model.requires_grad_(False)
    for name in [name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)]:
        if name != "lm_head":
            model.set_submodule(name, AdaptedLinear(model.get_submodule(name), rank_of(name)))
