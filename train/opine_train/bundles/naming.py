"""The part of the graph that names each rectangle's kind and category, as namer.py does."""

import numpy as np
from onnx import TensorProto

from .layers import Layers


def name_findings(g: Layers, words: str, index: str) -> None:
    """Add the output "names": for each of "boxes", the index of its kind and of its category."""

    def mean(rows: str, first: str, last: str) -> str:
        inside = g.op("And", g.op("LessOrEqual", first, index), g.op("LessOrEqual", index, last))
        count = g.op("Max", g.op("Add", g.op("Sub", last, first), g.constant(1)), g.constant(1))
        inside, count = (g.op("Cast", x, to=TensorProto.FLOAT) for x in (inside, count))
        return g.op("MatMul", g.narrow(g.op("Div", inside, count)), rows)

    top, left, bottom, right = (g.op("Gather", "boxes", g.constant([i]), axis=2) for i in range(4))
    last = g.unsqueeze(g.op("Sub", "word_counts", g.constant(1)), 1, 2)
    features = g.op(
        "Add",
        mean(g.linear(words, "namer.aspect"), top, bottom),
        mean(g.linear(words, "namer.phrase"), left, right),
    )
    sentence = g.linear(mean(words, g.constant(np.zeros(1)), last), "namer.sentence")
    features = g.widen(g.op("Gelu", g.op("Add", features, sentence)))
    likeliest = (
        g.top(g.linear_fp32(features, layer), g.constant([1]))[1]
        for layer in ("namer.kinds", "namer.categories")
    )
    g.op("Concat", *likeliest, axis=2, name="names")
