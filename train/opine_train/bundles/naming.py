"""The part of the graph that names each rectangle's kind and category, as namer.py does."""

from onnx import TensorProto

from .layers import Grid, Layers


def name_findings(g: Layers, words: str, grid: Grid) -> None:
    """Add the output "names": for each of "boxes", the index of its kind and of its category."""

    def shares(inside: str, count: str) -> str:
        """Return the weights that make the mean of the count words inside."""
        inside, count = (g.op("Cast", x, to=TensorProto.FLOAT) for x in (inside, count))
        return g.narrow(g.op("Div", inside, count))

    # Each holds a word of the aspect and a word of the phrase.
    first, last = g.split(g.unsqueeze("boxes", 3), 2, 2)
    after, before = g.op("LessOrEqual", first, grid.index), g.op("LessOrEqual", grid.index, last)
    count = g.op("Max", g.op("Add", g.op("Sub", last, first), g.constant(1)), g.constant(1))
    aspect, phrase = g.split(shares(g.op("And", after, before), count), 2, 2)
    features = g.op(
        "Add",
        g.op("MatMul", g.reshape(aspect, 0, 0, -1), g.linear(words, "namer.aspect")),
        g.op("MatMul", g.reshape(phrase, 0, 0, -1), g.linear(words, "namer.phrase")),
    )
    whole = shares(g.unsqueeze(grid.used, 1), g.unsqueeze("word_counts", 1, 2))
    sentence = g.linear(g.op("MatMul", whole, words), "namer.sentence")
    features = g.widen(g.op("Gelu", g.op("Add", features, sentence)))
    likeliest = (
        g.top(g.linear_fp32(features, layer), g.constant([1]))[1]
        for layer in ("namer.kinds", "namer.categories")
    )
    g.op("Concat", *likeliest, axis=2, name="names")
