"""A bundle's weights: matrices in int8 with a scale per row, everything else in fp32."""

import numpy as np
import torch
from numpy.typing import NDArray

from ..network.model import BDTF

Weights = dict[str, NDArray[np.generic]]
"""By PyTorch name and in PyTorch's layout. A matrix's scales are under its name plus SCALE."""

SCALE = "_scale"

# Without VNNI, ONNX Runtime's 8-bit products saturate on larger weights.
_LIMIT = 63

# Their inputs are few or their outputs decide rankings, so int8 would cost more than it saves.
_KEPT_IN_FP32 = (
    *("corners.", "region.", "classes.", "tagger.", "namer.kinds.", "namer.categories."),
    *("position_emb", "token_type_emb"),
)


def quantize(model: BDTF) -> Weights:
    weights: Weights = {}
    for name, parameter in model.named_parameters():
        value = parameter.detach().numpy()
        if value.ndim < 2 or any(part in name for part in _KEPT_IN_FP32):
            weights[name] = value
            continue
        limit = 127 if "word_embeddings" in name else _LIMIT
        scale = np.abs(value).max(tuple(range(1, value.ndim)), keepdims=True).clip(1e-8) / limit
        weights[name] = np.rint(value / scale).astype(np.int8)
        weights[name + SCALE] = scale.ravel().astype(np.float32)
    return weights


@torch.no_grad()
def restore(model: BDTF, weights: Weights) -> None:
    """Load a bundle's weights into a model, so that training can go on from them."""
    for name, parameter in model.named_parameters():
        parameter.copy_(torch.tensor(weights[name]))
        if name + SCALE in weights:
            parameter.mul_(
                torch.tensor(weights[name + SCALE]).view(-1, *[1] * (parameter.ndim - 1))
            )


@torch.no_grad()
def unround(model: BDTF) -> None:
    """Move each restored weight to a random place among those that round to it.

    A short training moves weights by less than half a step of int8. From the middle of their
    steps, they would all be rounded back, and the bundle would have learnt nothing.
    """
    weights, generator = quantize(model), torch.Generator().manual_seed(0)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad and name + SCALE in weights:
            step = torch.tensor(weights[name + SCALE]).view(-1, *[1] * (parameter.ndim - 1))
            shift = torch.rand(parameter.shape, generator=generator) - 0.5
            # A row's largest weight stays, since it sets the step.
            parameter.add_(shift * step * (torch.tensor(weights[name]).abs() < _LIMIT))
