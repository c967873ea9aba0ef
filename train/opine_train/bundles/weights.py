"""A bundle's weights: matrices in int8 with a scale per row, everything else in fp32."""

import numpy as np
import torch
from numpy.typing import NDArray

from ..network.model import BDTF

Weights = dict[str, NDArray[np.generic]]
"""By PyTorch name and in PyTorch's layout. A matrix's scales are under its name plus SCALE."""

SCALE = "_scale"

# Their inputs are few or their outputs decide rankings, so int8 would cost more than it saves.
_KEPT_IN_FP32 = ("corners.", "region.", "classes.", "tagger.", "position_emb", "token_type_emb")


def quantize(model: BDTF) -> Weights:
    weights: Weights = {}
    for name, parameter in model.named_parameters():
        value = parameter.detach().numpy()
        if value.ndim < 2 or any(part in name for part in _KEPT_IN_FP32):
            weights[name] = value
            continue
        # Without VNNI, ONNX Runtime's 8-bit products saturate unless weights stay within 63.
        limit = 127 if "word_embeddings" in name else 63
        scale = np.abs(value).max(tuple(range(1, value.ndim)), keepdims=True).clip(1e-8) / limit
        weights[name] = np.rint(value / scale).astype(np.int8)
        weights[name + SCALE] = scale.ravel().astype(np.float32)
    return weights


def restore(model: BDTF, weights: Weights) -> None:
    """Load a bundle's weights into a model, so that training can go on from them."""
    state = {}
    for name, parameter in model.named_parameters():
        state[name] = torch.tensor(weights[name], dtype=torch.float32)
        if name + SCALE in weights:
            state[name] *= torch.tensor(weights[name + SCALE]).view(-1, *[1] * (parameter.ndim - 1))
    model.load_state_dict(state)
