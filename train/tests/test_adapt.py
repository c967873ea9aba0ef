import csv
import gzip
import itertools
import json
from collections import Counter

import pytest
from conftest import SEED

from opine_train.bundles import export
from opine_train.bundles.bundle import Bundle
from opine_train.cli import main
from opine_train.data.labels import Finding, Sentence
from opine_train.data.model_labels import read_model_labels
from opine_train.data.reminders import counterweights, side

PARTS = "saddle pedal frame bell chain basket mirror pump".split()
JARGON = {"gnarly": "positive", "sick": "positive", "janky": "negative", "wack": "negative"}


@pytest.fixture(scope="module", autouse=True)
def quick_exports():
    """Nearly all of an export's time goes into fixing the int8 scales on a sample of sentences."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(export, "_SCALE_SENTENCES", 64)
        yield


def sheet(path, rows):
    """Rows of four cells make a sheet as release 0.1.0 wrote it, without kinds and categories."""
    header = ("sentence", "aspect", "opinion", "sentiment", "kind", "category")[: len(rows[0])]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return str(path)


def rows(opinions):
    pairs = itertools.product(PARTS, opinions.items())
    return [(f"The {part} is {word}.", part, word, said) for part, (word, said) in pairs]


@pytest.fixture
def finetune(opine, builtin, tmp_path):
    def run(labels, *more):
        flags = ["--opine", opine, "--model", str(builtin), "--out", str(tmp_path / "own")]
        flags += ["--seed", SEED]
        return main(["finetune", sheet(tmp_path / "labels.csv", labels), *flags, *more])

    return run


@pytest.fixture(scope="module")
def knows_jargon(opine, builtin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jargon")
    labels = sheet(folder / "labels.csv", [(*row, "opinion", "quality") for row in rows(JARGON)])
    flags = ["--opine", opine, "--model", str(builtin), "--out", str(folder / "own")]
    assert main(["finetune", labels, *flags, "--seed", SEED]) == 0
    return folder / "own"


@pytest.fixture
def calls_sick_praise(served):
    def ask(bundle):
        (found,) = served(bundle, "The helmet is sick.")
        return [(f.sentiment, f.category) for f in found] == [("positive", "quality")]

    return ask


def test_a_small_sheet_teaches_jargon(knows_jargon, builtin, calls_sick_praise):
    assert calls_sick_praise(knows_jargon)
    assert not calls_sick_praise(builtin)
    assert (knows_jargon / "vectors.onnx").exists()
    assert Bundle.open(knows_jargon).manifest["training"][-1]["data"][0]["sentences"] == 26


def test_labels_that_wreck_the_model_write_no_bundle(finetune, tmp_path, capsys):
    upside_down = {"great": "neg", "excellent": "neg", "awful": "pos", "terrible": "pos"}
    flags = "--encoder-rate", "1e-3", "--head-rate", "1e-2", "--epochs", "2", "--adversarial", "0"
    assert finetune(rows(upside_down), *flags) == 1
    assert "so no bundle was written" in capsys.readouterr().err
    assert not (tmp_path / "own").exists()


def test_a_bad_label_or_too_few_stop_before_training(finetune, capfd):
    assert finetune([*rows(JARGON), ("The bell is loud.", "horn", "loud", "negative")]) == 1
    assert 'line 34: the aspect "horn"' in capfd.readouterr().err
    assert finetune(rows(JARGON)[:5]) == 1
    assert "5 sentences are too few" in capfd.readouterr().err


def test_a_student_learns_what_its_teacher_finds(
    opine, builtin, knows_jargon, calls_sick_praise, tmp_path, capsys
):
    reviews = tmp_path / "reviews.jsonl"
    reviews.write_text("".join(json.dumps({"text": row[0]}) + "\n" for row in rows(JARGON)))
    flags = ["--opine", opine, "--model", str(builtin), "--teacher", str(knows_jargon)]
    flags += f"--encoder-rate 4e-5 --warmup-steps 5 --epochs 6 --batch-size 8 --seed {SEED}".split()
    assert main(["distil", *flags, str(reviews), "--out", str(tmp_path / "own")]) == 0
    assert calls_sick_praise(tmp_path / "own")
    assert "held-out F1" in capsys.readouterr().out


def test_a_teacher_of_opinions_alone_is_refused(opine, builtin, released_bundle, tmp_path, capsys):
    flags = ["--opine", opine, "--model", str(builtin), "--teacher", str(released_bundle)]
    assert main(["distil", *flags, "reviews.csv", "--out", str(tmp_path / "own")]) == 1
    assert "finds only opinions" in capsys.readouterr().err


def test_model_labels_keep_no_text_and_a_second_run_adds_only_what_is_new(opine, builtin, tmp_path):
    texts = ["😍 We came in May. The soup was cold.", "Tea &amp; cake. Lovely staff!"]
    (tmp_path / "reviews").mkdir()
    out = tmp_path / "labels.gz"
    for count in (1, 2):
        lines = "".join(json.dumps({"text": text}) + "\n" for text in texts[:count])
        (tmp_path / "reviews" / "reviews.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
        flags = ["--opine", opine, "--teacher", str(builtin), "--out", str(out)]
        assert main(["label", "--data", str(tmp_path), *flags]) == 0
    assert b"soup" not in gzip.decompress(out.read_bytes())
    said = [
        (s.text, [(s.wording(f), f.category) for f in s.findings if f.confidence > 0.5])
        for s in read_model_labels(out, tmp_path)
    ]
    assert said == [
        ("😍 We came in May.", []),
        ("The soup was cold.", [("soup cold", "food")]),
        ("Lovely staff!", [("Lovely staff", "staff")]),
    ]


def test_a_sheet_of_complaints_alone_does_not_tilt_the_model(finetune, served, tmp_path):
    events = ["I chased the {} up.", "I had to call about the {}.", "I fitted the {} myself."]
    complaints = [
        (event.format(part), part, event.split(" the {}")[0][2:], "negative", "fact", "support")
        for event, part in itertools.product(events, PARTS)
    ]
    assert finetune(complaints, "--epochs", "5") == 0
    calm = [
        "We came here on a Sunday.",
        "My sister has the same one.",
        "I use it on the way to work.",
        "I bought this for my son.",
        "It arrived a day early.",
        "The staff were lovely.",
    ]
    found = served(tmp_path / "own", "\n".join(calm))
    assert len(found) == len(calm)
    assert [f for each in found for f in each if f.sentiment == "negative"] == []


def test_each_epoch_makes_up_for_the_sides_that_labels_lack():
    complaint = Sentence("Bad.", (Finding(None, (0, 3), "negative"),))
    for labelled in ([complaint] * 50, [Sentence("So.")] * 50):
        first, second = (
            [s for source in counterweights(labelled, []) for s in source.draw(epoch)]
            for epoch in (0, 1)
        )
        sides = Counter(map(side, labelled + first))
        assert all(0.2 < sides[s] / sides.total() < 0.5 for s in ("negative", "positive", "none"))
        assert not set(first) & set(second)
