import pytest
import torch

from opine_train.bundles.bundle import Bundle, load_graph
from opine_train.bundles.parity import describe
from opine_train.network.batches import Inputs
from opine_train.network.predict import predict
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

    def confidences(network):
        found = predict(network, bundle.encoder(), texts)
        return {(i, c): c.confidence for i, each in enumerate(found) for c in each}

    want, got = confidences(bundle.model()), confidences(load_graph(builtin, precision))
    sure = {key for both in (want, got) for key, confidence in both.items() if confidence > 0.2}
    assert len(sure) > 25
    assert {k: got.get(k) for k in sure} == pytest.approx(
        {k: want.get(k) for k in sure}, abs=tolerance
    )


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
