"""The end of the graph: from corner scores to rectangles and their probabilities."""

import numpy as np
from onnx import TensorProto

from ..network.model import BDTF, INVALID, MASKED
from ..settings import MIN_CORNERS, Sizes
from .layers import Layers


def extract(g: Layers, cells: str, logits: str, side: str, model: BDTF) -> None:
    """Add the outputs "boxes" and "probabilities"."""
    sizes = model.sizes
    scores, corner_cells = g.top(logits, g.constant([sizes.corners]))
    count = g.constant([sizes.regions])
    if sizes.corner_share:
        kept = _kept_corners(g, sizes)
        ranks = g.constant(range(sizes.corners))
        scores = g.masked(scores, g.op("Less", ranks, g.unsqueeze(kept, 1, 2)))
        most = g.op("ReduceMax", kept)
        count = g.op("Min", count, g.op("Mul", most, most))

    corner_cells, corners, real = _propose(g, scores, corner_cells, count, side, sizes)
    places = (g.unsqueeze(g.op(kind, corner_cells, side), 3) for kind in ("Div", "Mod"))
    boxes = g.reshape(g.op("Concat", *places, axis=3), 0, 0, 4)
    classes = _classify(g, cells, corner_cells, boxes, side, sizes)
    valid = g.op("Gather", classes, g.constant(range(INVALID)), axis=2)
    sentiments = g.op("Softmax", valid)
    confidence = _confidence(g, classes, valid, sentiments, corners, boxes, model)
    confidence = g.unsqueeze(g.op("Where", real, confidence, g.constant(0, np.float32)), 2)
    if sizes.corner_share:
        # Rectangles that no sentence of the batch can have were not classified.
        missing = g.op("Sub", g.constant([sizes.regions]), count)
        pads = g.op("Concat", g.constant([0] * 4), missing, g.constant([0]), axis=0)
        boxes, sentiments, confidence = (
            g.op("Pad", x, pads) for x in (boxes, sentiments, confidence)
        )
    invalid = g.op("Sub", g.constant(1, np.float32), confidence)
    g.op("Concat", g.op("Mul", sentiments, confidence), invalid, axis=2, name="probabilities")
    g.op("Identity", boxes, name="boxes")


def _kept_corners(g: Layers, sizes: Sizes) -> str:
    words = g.op("Cast", g.op("Sub", "word_counts", g.constant(1)), to=TensorProto.FLOAT)
    kept = g.op("Mul", words, g.constant(sizes.corner_share, np.float32))
    return g.op("Max", g.op("Cast", kept, to=TensorProto.INT64), g.constant(MIN_CORNERS))


def _propose(
    g: Layers, scores: str, cells: str, count: str, side: str, sizes: Sizes
) -> tuple[str, str, str]:
    """Return the cells and the scores of each rectangle's two corners, and which are real."""
    k = sizes.corners

    def paired(x: str) -> tuple[str, str]:
        """Lay the S corners' values down and the E corners' across, to give every pair of them."""
        starts, ends = g.split(x, 2, 1)
        return g.reshape(starts, 0, k, 1), ends

    top, bottom = paired(g.op("Div", cells, side))
    left, right = paired(g.op("Mod", cells, side))
    zero = g.constant(0)
    proper = g.op(
        "And",
        g.op("And", g.op("LessOrEqual", top, bottom), g.op("LessOrEqual", left, right)),
        g.op("Or", g.op("Greater", top, zero), g.op("Equal", bottom, zero)),
    )
    joint = g.masked(g.op("Add", *paired(scores)), proper)
    best, chosen = g.top(g.reshape(joint, 0, -1), count)
    pairs = g.constant([(start, k + end) for start in range(k) for end in range(k)])
    at = g.reshape(g.op("Gather", pairs, chosen), 0, -1)

    def of_chosen(x: str) -> str:
        return g.reshape(g.op("GatherElements", g.reshape(x, 0, -1), at, axis=1), 0, -1, 2)

    real = g.op("Greater", best, g.constant(MASKED / 2, np.float32))
    return of_chosen(cells), of_chosen(scores), real


def _classify(g: Layers, cells: str, corner_cells: str, boxes: str, side: str, sizes: Sizes) -> str:
    n, width = sizes.region_samples, sizes.table_width
    first, last = g.split(g.unsqueeze(boxes, 3), 2, 2)
    steps = g.op("Mul", g.op("Sub", last, first), g.constant(range(n)))
    rows, columns = g.split(g.op("Add", first, g.op("Div", steps, g.constant(n - 1))), 2, 2)
    at = g.op("Add", g.op("Mul", g.reshape(rows, 0, 0, n, 1), side), columns)
    maximum = g.maximum(cells, g.reshape(at, 0, -1), n * n, width)
    corners = g.reshape(g.take(cells, g.reshape(corner_cells, 0, -1)), 0, -1, 2 * width)
    shape = g.op("Concat", g.op("Shape", corners, end=2), g.constant([width]), axis=0)
    features = g.widen(g.op("Concat", corners, g.op("Reshape", maximum, shape), axis=2))
    return g.linear_fp32(g.op("Gelu", g.linear_fp32(features, "region")), "classes")


def _confidence(
    g: Layers, classes: str, valid: str, sentiments: str, corners: str, boxes: str, model: BDTF
) -> str:
    def total(x: str) -> str:
        return g.op("Add", g.pick(x, 0, 2), g.pick(x, 1, 2))

    # The likeliest sentiment has log-probability max - logsumexp, which gives the latter.
    surest = g.op("Log", g.op("ReduceMax", sentiments, axes=[2], keepdims=0))
    any_sentiment = g.op("Sub", g.op("ReduceMax", valid, axes=[2], keepdims=0), surest)
    evidence = g.stack(
        g.op("Sub", any_sentiment, g.pick(classes, INVALID, 2)),
        g.op("Neg", total(g.op("Softplus", g.op("Neg", corners)))),
        total(corners),
        surest,
    )
    weights = model.calibration.numpy().T
    odds = g.op("MatMul", evidence, g.constant(weights[:-1], np.float32))
    odds = g.op("Add", odds, g.constant(weights[-1], np.float32))
    overall = g.op("Equal", g.pick(boxes, 0, 2), g.constant(0))
    return g.op("Sigmoid", g.op("Where", overall, g.pick(odds, 1, 2), g.pick(odds, 0, 2)))
