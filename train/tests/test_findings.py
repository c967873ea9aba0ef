"""A toy model of opinions learns facts, requests, categories and vectors, and serves them."""

import gzip
import json
import random
import shutil

import pytest
import torch
from conftest import OPENERS, OPINIONS, SEED

from opine_train.bundles.bundle import Bundle
from opine_train.cli import main
from opine_train.data.findings import text_hash
from opine_train.data.labels import Finding, Sentence
from opine_train.finding_scores import score_findings
from opine_train.network.rivals import Pooling
from opine_train.vectors import cluster

CATEGORIES = {"screen": "picture", "soup": "food", "staff": "staff", "room": "facilities"}
FACTS = ("never came", "got lost")
SENTIMENTS = {"POS": "positive", "NEG": "negative"}


def toy_review(rng):
    text, findings = rng.choice(OPENERS), []
    for i in range(rng.randint(1, 2)):
        aspect, word = rng.choice(list(CATEGORIES)), rng.choice(list(OPINIONS))
        fact, praise_or_blame = rng.choice(FACTS), SENTIMENTS[OPINIONS[word]]
        clause, phrase, *names = rng.choice(
            [
                (f"the {aspect} was {word}", word, "opinion", praise_or_blame, CATEGORIES[aspect]),
                (f"the {aspect} {fact}", fact, "fact", "negative", "delivery"),
                (f"please add the {aspect}", "please add", "request", "neutral", "features"),
            ]
        )
        text = f"{text} {'and ' * i}{clause}".lstrip()
        spans = [[text.rindex(part), text.rindex(part) + len(part)] for part in (aspect, phrase)]
        keys = ("aspect", "phrase", "kind", "sentiment", "category")
        findings.append(dict(zip(keys, [*spans, *names], strict=True)))
    text += "."
    return {"source": "toy", "text": text, "sentences": [[0, len(text)]], "findings": findings}


def write_lines(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))


@pytest.fixture(scope="module")
def toy_findings(toy_arguments, toy_bundle, tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("findings"), random.Random(1)
    data = shutil.copytree(toy_arguments[2], root / "data")
    for split, count in (("train", 900), ("dev", 40)):
        reviews = [toy_review(rng) for _ in range(count)]
        write_lines(data / "findings" / f"english-{split}.jsonl.gz", reviews)
    groups = [[text_hash(f"{aspect} {fact}") for aspect in CATEGORIES] for fact in FACTS]
    lists = [{"name": "toy", "use": use, "groups": groups} for use in ["report", *["train"] * 5]]
    write_lines(root / "problems.gz", lists)
    flags = f"""--data {data} --from-bundle {toy_bundle} --problems {root / "problems.gz"}
        --out {root / "out"} --seed {SEED} --epochs 3 --batch-size 16 --asote-share 0.5
        --warmup-steps 10 --encoder-rate 2e-3 --head-rate 5e-3"""
    assert main(["findings", *flags.split()]) == 0
    return Bundle.open(root / "out")


def test_a_model_of_opinions_learns_findings_and_keeps_semevals_convention(toy_findings, served):
    manifest = toy_findings.manifest
    assert manifest["format"] == 2
    assert min(manifest["scores"]["english-dev"].values()) > 80
    assert manifest["scores"]["asote"]["f1"] > 80
    assert manifest["vectors"]["scores"].keys() == {"precision", "recall", "f1", "purity"}

    def said(text, *flags):
        (found,) = served(toy_findings.folder, text, *flags)
        return [(Sentence(text).wording(f), f.kind, f.sentiment, f.category) for f in found]

    assert said("so the soup never came and please add the screen.") == [
        ("soup never came", "fact", "negative", "delivery"),
        ("please add screen", "request", "neutral", "features"),
    ]
    assert [found[:3] for found in said("the staff was great.", "--convention", "semeval")] == [
        ("staff great", "opinion", "positive")
    ]


def test_a_model_of_findings_is_not_trained_on_opinions_alone(
    toy_arguments, builtin, tmp_path, capsys
):
    flags = ["--from-bundle", str(builtin), "--out", str(tmp_path / "out")]
    assert main([*toy_arguments[:3], *flags]) == 1
    assert "Try: opine-train findings" in capsys.readouterr().err


def complaint(start, end, confidence=1.0, category="delivery", aspect=None):
    return Finding(aspect, (start, end), "negative", confidence, "fact", category)


def test_rival_boundaries_add_up_to_one_finding():
    rivals = [complaint(0, 10, 0.3, "waiting"), complaint(0, 14, 0.25), complaint(0, 16, 0.25)]
    praise, apart = Finding(None, (0, 4), "positive", 0.1), complaint(20, 30, 0.25)
    first, second = Pooling().pool([*rivals, praise, apart])
    assert (first.phrase, first.category) == ((0, 14), "delivery")
    assert first.confidence == pytest.approx(0.8 / 1.8)
    assert (second.phrase, second.confidence) == ((20, 30), pytest.approx(0.2))


def test_complaints_are_paired_one_to_one_and_categories_by_review():
    gold = [
        Sentence("", (complaint(0, 10), complaint(20, 40, category="support")), review="a"),
        Sentence("", (complaint(0, 5, category="loyalty"),), review="a"),
    ]
    found = [[complaint(0, 8), complaint(8, 10), complaint(20, 25, category="staff")], []]
    scores = score_findings(gold, found, 0.5)
    assert (scores.complaints, scores.close_complaints, scores.categories) == (66.67, 33.33, 50)


def test_clusters_join_by_their_mean_cosine_and_not_by_a_chain():
    angles = torch.tensor([0.0, 0.1, 0.9, 1.8, 1.9])
    groups = cluster(torch.stack((angles.cos(), angles.sin()), 1), 0.5).tolist()
    assert groups[0] == groups[1] == groups[2] != groups[3] == groups[4]
