"""Writes the whole network as one ONNX graph, step for step as model.py computes it.

It is written node by node, and not traced, so that every precision reads one weights file.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper

from ..network.model import BDTF, INVALID
from ..settings import Sizes
from .encoder_graph import encode
from .extraction import extract
from .layers import Layers
from .naming import name_findings


def build_graph(g: Layers, model: BDTF) -> onnx.ModelProto:
    config, sizes = model.encoder.config, model.sizes
    side = g.pick(g.op("Shape", "word_tokens"), 1, 0)
    index = g.op("Range", g.constant(0), side, g.constant(1))
    used = g.op("Less", index, g.unsqueeze("word_counts", 1))
    real = g.op("And", g.unsqueeze(used, 2), g.unsqueeze(used, 1))

    words = encode(g, config, "encoder", rows="word_tokens")
    cells = _relations(g, words, index, side, sizes, config.hidden_size)
    for i in range(sizes.cnn_blocks):
        cells = _block(g, cells, g.unsqueeze(real, 3), f"blocks.{i}")
    cells = g.reshape(g.widen(cells), 0, -1, sizes.table_width)

    is_word = g.op("Greater", index, g.constant(0))
    eligible = g.op("And", real, is_word)
    if not sizes.overall:
        eligible = g.op("And", eligible, g.unsqueeze(is_word, 1))
    # With the cells on the last axis, the bias and the mask are applied in long runs.
    logits = g.op("MatMul", cells, g.op("Transpose", g.stored("corners.weight")))
    logits = g.op("Transpose", logits, perm=[0, 2, 1])
    logits = g.op("Add", logits, g.unsqueeze(g.stored("corners.bias"), 1))
    extract(g, cells, g.masked(logits, g.reshape(eligible, 0, 1, -1)), side, model)

    value, integer = helper.make_tensor_value_info, TensorProto.INT64
    outputs = [
        value("boxes", integer, ["batch", sizes.regions, 4]),
        value("probabilities", TensorProto.FLOAT, ["batch", sizes.regions, INVALID + 1]),
    ]
    if model.namer:
        name_findings(g, words, index)
        outputs.append(value("names", integer, ["batch", sizes.regions, 2]))
    return g.model(
        [
            value("token_ids", integer, ["batch", "tokens"]),
            value("token_counts", integer, ["batch"]),
            value("word_tokens", integer, ["batch", "side"]),
            value("word_counts", integer, ["batch"]),
        ],
        outputs,
    )


def _relations(g: Layers, words: str, index: str, side: str, sizes: Sizes, hidden: int) -> str:
    cells = g.op(
        "Add",
        g.unsqueeze(g.linear(words, "relations.aspect"), 2),
        g.unsqueeze(g.linear(words, "relations.opinion"), 1),
    )
    if sizes.context:
        context = _range_maximum(g, g.linear(words, "relations.context"), index, side, sizes)
        cells = g.op("Add", cells, context)
    if sizes.tensor_slices:
        tensor = g.linear(_tensor(g, words, sizes, hidden), "relations.tensor_mix")
        cells = g.op("Add", cells, tensor)
    return g.op("Gelu", cells)


def _tensor(g: Layers, words: str, sizes: Sizes, hidden: int) -> str:
    rank = sizes.tensor_rank or hidden
    left = g.reshape(g.linear(words, "relations.tensor_aspect"), 0, 0, -1, rank)
    left = g.op("Mul", left, g.narrow(g.constant(rank**-0.5, np.float32)))
    right = g.linear(words, "relations.tensor_opinion") if sizes.tensor_rank else words
    tensor = g.op(
        "MatMul",
        g.op("Transpose", left, perm=[0, 2, 1, 3]),
        g.op("Transpose", g.reshape(right, 0, 0, -1, rank), perm=[0, 2, 3, 1]),
    )
    return g.op("Transpose", tensor, perm=[0, 2, 3, 1])


def _range_maximum(g: Layers, words: str, index: str, side: str, sizes: Sizes) -> str:
    last = g.op("Sub", side, g.constant(1))
    levels = [words]
    for k in range(sizes.doublings):
        ahead = g.op("Min", g.op("Add", index, g.constant(2**k)), last)
        levels.append(g.op("Max", levels[-1], g.op("Gather", levels[-1], ahead, axis=1)))
    runs = g.op("Concat", *levels, axis=1)

    low, high = (g.op(kind, g.unsqueeze(index, 1), index) for kind in ("Min", "Max"))
    gap = g.op("Sub", high, low)
    level = np.array([length.bit_length() - 1 for length in range(1, sizes.max_words + 2)])
    base = g.op("Mul", g.op("Gather", g.constant(level), gap), side)
    second = g.op("Sub", high, g.op("Gather", g.constant(2**level - 1), gap))
    return g.op(
        "Max", *(g.op("Gather", runs, g.op("Add", base, at), axis=1) for at in (low, second))
    )


def _block(g: Layers, cells: str, real: str, name: str) -> str:
    x = g.conv(
        g.norm(g.linear(cells, f"{name}.first"), f"{name}.first_norm"), real, f"{name}.spread"
    )
    x = g.op("Relu", g.norm(x, f"{name}.spread_norm"))
    x = g.op("Relu", g.norm(g.linear(x, f"{name}.last"), f"{name}.last_norm"))
    return g.op("Add", cells, x)
