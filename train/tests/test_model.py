import onnx
import pytest
import torch

from opine_train.bundles.bundle import Bundle, load_vectors_graph
from opine_train.bundles.parity import describe
from opine_train.bundles.scales import fix_scales
from opine_train.data.labels import Finding, Sentence
from opine_train.network.batches import Inputs, make_examples
from opine_train.network.embedder import vectors
from opine_train.network.loss import loss
from opine_train.network.predict import Predictor
from opine_train.network.table import range_maximum
from opine_train.settings import Sizes


@pytest.mark.parametrize("n", [1, 2, 7, 32, 33, 64, 65])
def test_the_range_maximum_is_exact_up_to_the_longest_table(n):
    words = torch.randn(2, n, 3, generator=torch.Generator().manual_seed(n))
    got = range_maximum(words, Sizes().doublings)
    for i in range(n):
        for j in range(i, n):
            want = words[:, i : j + 1].amax(1)
            assert torch.equal(got[:, i, j], want)
            assert torch.equal(got[:, j, i], want)


def test_padding_does_not_reach_a_sentences_cells(builtin):
    bundle = Bundle.open(builtin)
    model, encoder = bundle.model(), bundle.encoder()
    short, long = (encoder.windows(t)[0] for t in ("what a great battery", "and so on " * 9))

    def cells(windows):
        inputs = Inputs.pad(windows, encoder)
        with torch.no_grad():
            return model.fill(inputs, model.embed(inputs)).cells[0, :5, :5]

    assert torch.allclose(cells([short]), cells([short, long]), atol=1e-3)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.001), ("fp16", 0.05)])
def test_the_graphs_compute_what_the_restored_model_does(builtin, parity, precision, tolerance):
    bundle = Bundle.open(builtin)
    texts = [line["text"] for line in parity]

    def confidences(predictor):
        return {(i, f): f.confidence for i, f, _ in predictor.rectangles(texts, 0.05)}

    want = confidences(Predictor(bundle.model(), bundle.encoder()))
    got = confidences(bundle.predictor(precision))
    sure = {key for both in (want, got) for key, confidence in both.items() if confidence > 0.2}
    assert len(sure) > 25
    assert {k: got.get(k) for k in sure} == pytest.approx(
        {k: want.get(k) for k in sure}, abs=tolerance
    )
    names = [
        {(i, f, f.kind, f.category) for i, f in each if (i, f) in sure} for each in (want, got)
    ]
    assert len(names[0] - names[1]) <= tolerance * len(sure)


def test_the_graph_of_vectors_computes_what_the_embedder_does(builtin, parity):
    bundle, texts = Bundle.open(builtin), [line["text"] for line in parity]
    want, got = (
        vectors(embed, bundle.encoder(), texts)
        for embed in (bundle.model().embedder, load_vectors_graph(builtin))
    )
    assert (want * got).sum(1).mean() > 0.98


def test_every_product_reads_its_bytes_at_the_scale_that_made_them(builtin):
    graph = onnx.load(builtin / "int8.onnx", load_external_data=False).graph
    makers = {node.output[0]: node for node in graph.node}
    constants = {tensor.name: tensor.raw_data for tensor in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    assert len(products) > 36
    for product in products:
        maker = makers[product.input[0]]
        while maker.op_type != "QuantizeLinear":
            maker = makers[maker.input[0]]
        made, read = maker.input[1:], product.input[2:5:2]
        assert [constants[n] for n in made] == [constants[n] for n in read]


def test_the_parity_file_is_what_python_gives_today(builtin, parity):
    bundle = Bundle.open(builtin)
    today = describe(bundle, [line["text"] for line in parity])

    def said(line, margin):
        sure = (c for c in line["candidates"] if c["confidence"] > 0.5 + margin)
        return {(*c["aspect"], *c["opinion"], c["sentiment"]) for c in sure}

    for old, new in zip(parity, today, strict=True):
        assert (old["words"], old["windows"]) == (new["words"], new["windows"])
        # CPUs round differently.
        assert said(old, 0.1) <= said(new, 0) <= said(old, -0.1)


def test_only_a_layer_that_int8_would_wreck_stays_in_fp32(builtin, parity):
    bundle = Bundle.open(builtin)
    model, texts = bundle.model(), [line["text"] for line in parity[:8]]
    layer = model.encoder.encoder.layer[3]
    scaled = fix_scales(model, bundle.encoder(), texts).keys()
    with torch.no_grad():  # One unit is then huge and of no use, as some are in RoBERTa.
        layer.intermediate.dense.bias[0] = 500
        layer.output.dense.weight[:, 0] = 0
    left = fix_scales(model, bundle.encoder(), texts).keys()
    assert scaled - left == {"encoder.encoder.layer.3.output.dense"}


def test_an_opinion_with_an_aspect_is_taught_to_be_no_overall_one(builtin):
    bundle = Bundle.open(builtin)
    model, encoder = bundle.model(), bundle.encoder()
    sentence = Sentence("cold soup here", (Finding((5, 9), (0, 4), "negative"),))
    (example,) = make_examples(sentence, encoder)
    inputs = Inputs.pad([example.window], encoder)
    table = model.fill(inputs, model.embed(inputs))
    (gradient,) = torch.autograd.grad(loss(model, table, [example]), table.corner_logits)
    assert (gradient[0, 0, 1:4, 0] > 0).tolist() == [True, False, False]
