"""Other encoders and sizes train, export, and serve through Go as they compute in PyTorch."""

import random

import pytest
import torch
from conftest import toy_line
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaModel, RobertaTokenizer

from opine_train.bundles.bundle import Bundle
from opine_train.cli import main
from opine_train.data.labels import Finding
from opine_train.network.predict import Predictor

TEXT = "well the soup was awful and the staff was great."
TRIPLETS = {Finding((9, 13), (18, 23), "negative"), Finding((32, 37), (42, 47), "positive")}


def train(arguments, folder):
    assert main([*arguments, "--out", str(folder)]) == 0
    bundle = Bundle.open(folder)
    texts = [TEXT, "so", "the room was poor and " * 30]
    want, got = Predictor(bundle.model(), bundle.encoder())(texts), bundle.predictor("fp32")(texts)
    for theirs, ours in zip(want, got, strict=True):
        confidences = {t: t.confidence for t in theirs}
        assert {t: t.confidence for t in ours} == pytest.approx(confidences, abs=0.01)
    return bundle


def test_a_roberta_serves_with_its_byte_level_tokenizer(toy_arguments, served, tmp_path):
    rng, pieces = random.Random(1), ByteLevelBPETokenizer()
    lines = (toy_line(rng).split("#")[0] for _ in range(300))
    pieces.train_from_iterator(lines, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    pieces.save_model(str(tmp_path))
    RobertaTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path / "encoder")
    torch.manual_seed(1)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=pieces.get_vocab_size(), num_hidden_layers=1, **sizes)
    RobertaModel(config).save_pretrained(tmp_path / "encoder")
    bundle = train([*toy_arguments, "--encoder", str(tmp_path / "encoder")], tmp_path / "out")
    assert set(served(bundle.folder, TEXT)[0]) == TRIPLETS

    tricky = "😍 é the soup was awful and 日本 the staff was great."
    # Rounding decides the findings near the threshold.
    (candidates,), (found,) = bundle.predictor()([tricky]), served(bundle.folder, tricky)
    sure = {f for f in candidates if f.confidence > (1 + bundle.manifest["threshold"]) / 2}
    assert sure <= set(found) <= set(candidates)
    assert sure


def test_the_papers_rules_serve(toy_arguments, served, tmp_path):
    narrow = ["--sizes", "paper", "--corners", "19", "--regions", "361"]
    bundle = train([*toy_arguments, *narrow], tmp_path / "out")
    sizes = bundle.manifest["sizes"]
    assert (sizes["tensor_rank"], sizes["corner_share"], sizes["argmax"]) == (0, 0.3, True)
    assert set(served(bundle.folder, TEXT)[0]) == TRIPLETS


def test_a_table_without_context_tensor_or_cnn_exports(toy_arguments, tmp_path):
    bare = ["--no-context", "--tensor-slices", "0", "--cnn-blocks", "0"]
    weights = train([*toy_arguments, *bare], tmp_path / "out").manifest["weights"]
    assert {name.split(".")[1] for name in weights if name.startswith(("relations", "blocks"))} == {
        "aspect",
        "opinion",
    }
