"""Writes the whole network as one ONNX graph, step for step as model.py computes it.

It is written node by node, and not traced, so that every precision reads one weights file.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper
from transformers import PretrainedConfig

from .layers import Layers
from .model import INVALID, MASKED
from .settings import Sizes


def check_encoder(config: PretrainedConfig) -> None:
    """Refuse an encoder that cannot be exported, before hours go into training it."""
    if config.model_type not in ("bert", "roberta") or config.hidden_act != "gelu":
        raise ValueError(f"the encoder must be a BERT or a RoBERTa, not {config.model_type}")


def build_graph(g: Layers, config: PretrainedConfig, sizes: Sizes) -> onnx.ModelProto:
    side = g.pick(g.op("Shape", "word_tokens"), 1, 0)
    index = g.op("Range", g.constant(0), side, g.constant(1))
    used = g.op("Less", index, g.unsqueeze("word_counts", 1))
    real = g.op("And", g.unsqueeze(used, 2), g.unsqueeze(used, 1))
    mask = g.narrow(g.op("Cast", g.unsqueeze(real, 3), to=TensorProto.FLOAT))

    words = _take(g, _encoder(g, config), "word_tokens")
    cells = _relations(g, words, index, side, sizes)
    for i in range(sizes.cnn_blocks):
        cells = _block(g, cells, mask, f"blocks.{i}")
    cells = g.reshape(g.widen(cells), 0, -1, sizes.table_width)

    eligible = g.reshape(g.op("And", real, g.op("Greater", index, g.constant(0))), 0, -1, 1)
    logits = _masked(g, g.linear_fp32(cells, "corners"), eligible)
    boxes, proper = _propose(g, logits, side, sizes)
    invalid = g.constant([0] * INVALID + [-MASKED], np.float32)
    classes = _classify(g, cells, boxes, side, sizes)
    g.op("Softmax", g.op("Where", g.unsqueeze(proper, 2), classes, invalid), name="probabilities")
    g.op("Identity", boxes, name="boxes")

    value, integer = helper.make_tensor_value_info, TensorProto.INT64
    return g.model(
        [
            value("token_ids", integer, ["batch", "tokens"]),
            value("token_counts", integer, ["batch"]),
            value("word_tokens", integer, ["batch", "side"]),
            value("word_counts", integer, ["batch"]),
        ],
        [
            value("boxes", integer, ["batch", sizes.regions, 4]),
            value("probabilities", TensorProto.FLOAT, ["batch", sizes.regions, INVALID + 1]),
        ],
    )


def _encoder(g: Layers, config: PretrainedConfig) -> str:
    name, epsilon = "encoder.embeddings", config.layer_norm_eps
    first = g.constant(config.pad_token_id + 1 if config.model_type == "roberta" else 0)
    end = g.op("Add", first, g.pick(g.op("Shape", "token_ids"), 1, 0))
    positions = g.op(
        "Add",
        g.stored(f"{name}.position_embeddings.weight"),
        g.pick(g.stored(f"{name}.token_type_embeddings.weight"), 0, 0),
    )
    positions = g.op("Gather", positions, g.op("Range", first, end, g.constant(1)))
    x = g.op("Add", g.embedding("token_ids", f"{name}.word_embeddings"), positions)
    x = g.norm(g.narrow(x), f"{name}.LayerNorm", epsilon)

    lengths = g.op("Cast", "token_counts", to=TensorProto.INT32)
    for i in range(config.num_hidden_layers):
        name = f"encoder.encoder.layer.{i}"
        y = g.attention(x, lengths, f"{name}.attention.self", config.num_attention_heads)
        y = g.linear(y, f"{name}.attention.output.dense")
        x = g.norm(g.op("Add", y, x), f"{name}.attention.output.LayerNorm", epsilon)
        y = g.op("Gelu", g.linear(x, f"{name}.intermediate.dense"))
        y = g.linear(y, f"{name}.output.dense")
        x = g.norm(g.op("Add", y, x), f"{name}.output.LayerNorm", epsilon)
    return x


def _take(g: Layers, rows: str, indexes: str) -> str:
    """Pick rows (batch, n, width) by indexes (batch, ...), each within its own sentence.

    It is a plain Gather over the whole batch, which every device has a fast kernel for.
    """
    shape = g.op("Shape", rows)
    starts = g.op("Range", g.constant(0), g.pick(shape, 0, 0), g.constant(1))
    starts = g.unsqueeze(g.op("Mul", starts, g.pick(shape, 1, 0)), 1)
    return g.op("Gather", g.op("Flatten", rows, axis=2), g.op("Add", indexes, starts))


def _masked(g: Layers, scores: str, keep: str) -> str:
    return g.op("Where", keep, scores, g.constant(MASKED, np.float32))


def _relations(g: Layers, words: str, index: str, side: str, sizes: Sizes) -> str:
    slices = (0, 0, sizes.tensor_slices, sizes.tensor_rank)
    left = g.reshape(g.linear(words, "relations.tensor_aspect"), *slices)
    left = g.op("Mul", left, g.narrow(g.constant(sizes.tensor_rank**-0.5, np.float32)))
    right = g.reshape(g.linear(words, "relations.tensor_opinion"), *slices)
    tensor = g.op(
        "MatMul",
        g.op("Transpose", left, perm=[0, 2, 1, 3]),
        g.op("Transpose", right, perm=[0, 2, 3, 1]),
    )
    cells = g.linear(g.op("Transpose", tensor, perm=[0, 2, 3, 1]), "relations.tensor_mix")
    for part in (
        _range_maximum(g, g.linear(words, "relations.context"), index, side, sizes),
        g.unsqueeze(g.linear(words, "relations.aspect"), 2),
        g.unsqueeze(g.linear(words, "relations.opinion"), 1),
    ):
        cells = g.op("Add", cells, part)
    return g.op("Gelu", cells)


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


def _block(g: Layers, cells: str, mask: str, name: str) -> str:
    x = g.op("Relu", g.norm(g.linear(cells, f"{name}.first"), f"{name}.first_norm"))
    x = g.conv(g.op("Mul", x, mask), f"{name}.spread")
    x = g.op("Relu", g.norm(x, f"{name}.spread_norm"))
    x = g.op("Relu", g.norm(g.linear(x, f"{name}.last"), f"{name}.last_norm"))
    return g.op("Add", cells, x)


def _propose(g: Layers, logits: str, side: str, sizes: Sizes) -> tuple[str, str]:
    k = sizes.corners
    scores, cells = g.top(g.op("Transpose", logits, perm=[0, 2, 1]), k)

    def paired(x: str) -> tuple[str, str]:
        """Repeat a value of each S and each E corner, once for every pair of them."""
        starts = g.op("Gather", g.pick(x, 0, 1), g.constant(np.arange(k * k) // k), axis=1)
        ends = g.op("Gather", g.pick(x, 1, 1), g.constant(np.arange(k * k) % k), axis=1)
        return starts, ends

    rows = g.op("Div", cells, side)
    top, bottom = paired(rows)
    left, right = paired(g.op("Sub", cells, g.op("Mul", rows, side)))
    zero = g.constant(0)
    proper = g.op(
        "And",
        g.op("And", g.op("LessOrEqual", top, bottom), g.op("LessOrEqual", left, right)),
        g.op("Or", g.op("Greater", top, zero), g.op("Equal", bottom, zero)),
    )
    best, chosen = g.top(_masked(g, g.op("Add", *paired(scores)), proper), sizes.regions)
    boxes = g.op("Concat", *(g.unsqueeze(x, 2) for x in (top, left, bottom, right)), axis=2)
    return _take(g, boxes, chosen), g.op("Greater", best, g.constant(MASKED / 2, np.float32))


def _classify(g: Layers, cells: str, boxes: str, side: str, sizes: Sizes) -> str:
    n = sizes.region_samples

    def samples(axis: int) -> str:
        first, last = (g.unsqueeze(g.pick(boxes, i, 2), 2) for i in (axis, axis + 2))
        steps = g.op("Mul", g.op("Sub", last, first), g.constant(range(n)))
        return g.op("Add", first, g.op("Div", steps, g.constant(n - 1)))

    at = g.op("Add", g.unsqueeze(g.op("Mul", samples(0), side), 3), g.unsqueeze(samples(1), 2))
    sampled = g.reshape(_take(g, cells, g.reshape(at, 0, -1)), -1, n * n, sizes.table_width)
    maximum = g.op("ReduceMax", sampled, axes=[1], keepdims=0)
    features = g.op("Concat", g.pick(sampled, 0, 1), g.pick(sampled, n * n - 1, 1), maximum, axis=1)
    features = g.reshape(features, -1, sizes.regions, 3 * sizes.table_width)
    return g.linear_fp32(g.op("Gelu", g.linear_fp32(features, "region")), "classes")
