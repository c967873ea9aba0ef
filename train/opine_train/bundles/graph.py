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
from .layers import Grid, Layers
from .naming import name_findings


def build_graph(g: Layers, model: BDTF) -> onnx.ModelProto:
    config, sizes = model.encoder.config, model.sizes
    grid = g.grid("word_tokens", "word_counts")
    words = encode(g, config, "encoder", rows="word_tokens")
    cells = _relations(g, words, grid, sizes, config.hidden_size)
    for i in range(sizes.cnn_blocks):
        cells = _block(g, cells, grid, f"blocks.{i}")
    cells = g.reshape(cells, 0, -1, sizes.table_width)

    is_word = g.op("Greater", grid.index, g.constant(0))
    eligible = g.op("And", grid.real, is_word)
    if not sizes.overall:
        eligible = g.op("And", eligible, g.unsqueeze(is_word, 1))
    # With the cells on the last axis, the bias and the mask are applied in long runs.
    logits = g.op("MatMul", g.widen(cells), g.op("Transpose", g.stored("corners.weight")))
    logits = g.op("Transpose", logits, perm=[0, 2, 1])
    logits = g.op("Add", logits, g.unsqueeze(g.stored("corners.bias"), 1))
    extract(g, cells, g.masked(logits, g.reshape(eligible, 0, 1, -1)), grid.side, model)

    value, integer = helper.make_tensor_value_info, TensorProto.INT64
    outputs = [
        value("boxes", integer, ["batch", sizes.regions, 4]),
        value("probabilities", TensorProto.FLOAT, ["batch", sizes.regions, INVALID + 1]),
    ]
    if model.namer:
        name_findings(g, words, grid)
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


def _relations(g: Layers, words: str, grid: Grid, sizes: Sizes, hidden: int) -> str:
    cells = g.op(
        "Add",
        g.unsqueeze(g.linear(words, "relations.aspect"), 2),
        g.unsqueeze(g.linear(words, "relations.opinion"), 1),
    )
    if sizes.context:
        context = _range_maximum(g, g.linear(words, "relations.context"), grid, sizes)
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


def _range_maximum(g: Layers, words: str, grid: Grid, sizes: Sizes) -> str:
    """Each level holds the maxima of the runs that end at a word, where table.py's start at it.

    So no index depends on the side. Indexes are worked out for the largest table as the graph
    loads, and a batch takes the part that it needs.
    """
    index = g.constant(range(max(sizes.max_words + 1, sizes.min_side)))

    def part(indexes: str, *axes: int) -> str:
        ends = g.op("Shape", grid.real, start=-len(axes))
        return g.op("Slice", indexes, g.constant([0] * len(axes)), ends, g.constant(axes))

    steps = g.constant([[2**k] for k in range(sizes.doublings)])
    behind = part(g.op("Max", g.op("Sub", index, steps), g.constant(0)), 1)
    levels = [words]
    for at in g.split(behind, sizes.doublings, 0):
        before = g.op("Gather", levels[-1], g.reshape(at, -1), axis=1)
        levels.append(g.op("Max", levels[-1], before))
    runs = g.reshape(g.op("Concat", *levels, axis=2), 0, -1, sizes.table_width)

    low, high = (g.op(kind, g.unsqueeze(index, 1), index) for kind in ("Min", "Max"))
    gap = g.op("Min", g.op("Sub", high, low), g.constant(sizes.max_words))
    level = np.array([length.bit_length() - 1 for length in range(1, sizes.max_words + 2)])

    def ending_at(word: str) -> str:
        at = g.op("Mul", word, g.constant(len(levels)))
        at = g.op("Add", at, g.op("Gather", g.constant(level), gap))
        return g.op("Gather", runs, part(at, 0, 1), axis=1)

    first_end = g.op("Add", low, g.op("Gather", g.constant(2**level - 1), gap))
    return g.op("Max", ending_at(first_end), ending_at(high))


def _block(g: Layers, cells: str, grid: Grid, name: str) -> str:
    x = g.conv_3x3(g.conv_1x1(cells, f"{name}.first"), grid, f"{name}.spread")
    x = g.conv_1x1(g.op("Relu", x), f"{name}.last")
    return g.op("Add", cells, g.op("Relu", x))
