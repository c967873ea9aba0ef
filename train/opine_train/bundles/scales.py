"""Fixes the int8 scale of each activation.

A scale taken from the batch at hand would make a review's findings depend on its batch mates.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from ..network.embedder import vectors
from ..network.encoding import Encoder
from ..network.model import BDTF
from ..network.predict import Predictor

OUTPUT = ".output"

_FEED_FORWARD_OUTPUT = re.compile(r"\d\.output\.dense$")
_ERROR_SENTENCES = 64
_WORDING_WORDS = 6
"""The Embedder reads about so many words, and so is shown the start of each sentence."""
_MOST_ERROR = 0.2
"""How far int8 may move such a layer's output, as a share of its length, on average."""


@dataclass(frozen=True)
class Scale:
    step: float
    zero: int

    def round(self, values: Tensor) -> Tensor:
        return torch.fake_quantize_per_tensor_affine(values, self.step, self.zero, 0, 255)


def fix_scales(model: BDTF, encoder: Encoder, texts: Sequence[str]) -> dict[str, Scale]:
    """Return the scale of each layer's input by its name, and of each 3x3's by name plus OUTPUT.

    A feed-forward output layer that no scale serves gets none, and so stays in fp32. In RoBERTa a
    few of its inputs can be hundreds of times the rest, which would all round to zero.
    """
    seen: dict[str, list[Tensor]] = {}
    generator = torch.Generator().manual_seed(0)

    def sample(name: str, values: Tensor) -> None:
        picks = torch.randint(values.numel(), (min(values.numel(), 1 << 14),), generator=generator)
        seen.setdefault(name, []).append(values.flatten()[picks])

    def collect(name: str, module: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        sample(name, inputs[0])
        if isinstance(module, nn.Conv2d):
            sample(name + OUTPUT, output)

    _observe(model, encoder, texts, collect)
    scales = {name: _least_error(torch.cat(samples)) for name, samples in seen.items()}
    errors: dict[str, list[Tensor]] = {}

    def measure(name: str, module: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        if _FEED_FORWARD_OUTPUT.search(name):
            error = module.forward(scales[name].round(inputs[0])) - output
            errors.setdefault(name, []).append((error.norm(dim=-1) / output.norm(dim=-1)).flatten())

    _observe(model, encoder, texts[:_ERROR_SENTENCES], measure)
    unfit = [name for name, each in errors.items() if torch.cat(each).mean() > _MOST_ERROR]
    return {name: scale for name, scale in scales.items() if name not in unfit}


def _observe(model: BDTF, encoder: Encoder, texts: Sequence[str], see: Callable[..., None]) -> None:
    hooks = [
        module.register_forward_hook(partial(see, name))
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear | nn.Conv2d)
    ]
    try:
        Predictor(model, encoder)(texts)
        if model.embedder:
            vectors(
                model.embedder, encoder, [" ".join(text.split()[:_WORDING_WORDS]) for text in texts]
            )
    finally:
        for hook in hooks:
            hook.remove()


def _least_error(values: Tensor) -> Scale:
    """Choose the range that loses least to rounding and clipping together."""
    low, high = min(float(values.min()), 0.0), max(float(values.max()), 1e-6)

    def scale(share: float) -> Scale:
        bound = share * max(-low, high)
        step = (min(high, bound) - max(low, -bound)) / 255
        return Scale(step, round(-max(low, -bound) / step))

    def error(s: Scale) -> float:
        return float((s.round(values) - values).square().mean())

    return min((scale(percent / 100) for percent in range(30, 101, 5)), key=error)
