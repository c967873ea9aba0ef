"""Fixes the int8 scale of each activation.

A scale taken from the batch at hand would make a review's triplets depend on its batch mates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from ..network.encoding import Encoder
from ..network.model import BDTF
from ..network.predict import predict

OUTPUT = ".output"


@dataclass(frozen=True)
class Scale:
    step: float
    zero: int


def fix_scales(model: BDTF, encoder: Encoder, texts: Sequence[str]) -> dict[str, Scale]:
    """Return the scale of each layer's input by its name, and of each 3x3's by name plus OUTPUT."""
    seen: dict[str, list[Tensor]] = {}
    generator = torch.Generator().manual_seed(0)

    def sample(name: str, values: Tensor) -> None:
        picks = torch.randint(values.numel(), (min(values.numel(), 1 << 14),), generator=generator)
        seen.setdefault(name, []).append(values.flatten()[picks])

    def observe(name: str, module: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        sample(name, inputs[0])
        if isinstance(module, nn.Conv2d):
            sample(name + OUTPUT, output)

    hooks = [
        module.register_forward_hook(partial(observe, name))
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear | nn.Conv2d)
    ]
    try:
        predict(model, encoder, texts)
    finally:
        for hook in hooks:
            hook.remove()
    return {name: _least_error(torch.cat(samples)) for name, samples in seen.items()}


def _least_error(values: Tensor) -> Scale:
    """Choose the range that loses least to rounding and clipping together."""
    low, high = min(float(values.min()), 0.0), max(float(values.max()), 1e-6)

    def scale(share: float) -> Scale:
        bound = share * max(-low, high)
        step = (min(high, bound) - max(low, -bound)) / 255
        return Scale(step, round(-max(low, -bound) / step))

    def error(s: Scale) -> float:
        rounded = torch.fake_quantize_per_tensor_affine(values, s.step, s.zero, 0, 255)
        return float((rounded - values).square().mean())

    return min((scale(percent / 100) for percent in range(30, 101, 5)), key=error)
