import gzip
import json
import os
import random
import subprocess
from pathlib import Path

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from opine_train.cli import main
from opine_train.data import corpora
from opine_train.data.labels import from_result

ROOT = Path(__file__).parents[2]

ASPECTS = ["screen", "soup", "staff", "battery life", "room", "price"]
OPINIONS = {"great": "POS", "lovely": "POS", "awful": "NEG", "poor": "NEG"}
OPENERS = ["", "well", "honestly", "so", "well honestly", "and so", "and honestly", "so well"]


SEED = os.environ.get("TRAINING_SEED", "1")
"""Of every training. `make test-margins` shows that no test depends on it, or on rounding."""


@pytest.fixture(scope="session", autouse=True)
def arithmetic():
    """A CPU that is told to use fewer instructions also goes without bfloat16, as an older one."""
    with pytest.MonkeyPatch.context() as patch:
        if "ATEN_CPU_CAPABILITY" in os.environ:
            patch.setattr(torch.cpu, "get_capabilities", dict)
        yield


@pytest.fixture(scope="session")
def public_data():
    path = Path(os.environ.get("OPINE_DATA", ROOT.parent / "shared" / "data"))
    if not path.exists():
        pytest.skip(f"the public data is not in {path}")
    return path


@pytest.fixture(scope="session")
def opine():
    """The binary, which `make test` builds first."""
    return str(ROOT / "bin" / "opine")


@pytest.fixture(scope="session")
def served(opine):
    """Score a text through Go, and return what it says."""

    def score(bundle, text, *flags):
        line = [opine, "score", "--json", "--model", bundle, "--text", text, *flags]
        result = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
        return [sentence.findings for sentence in from_result(result)]

    return score


@pytest.fixture(scope="session")
def builtin():
    return ROOT / "infer" / "builtin"


def toy_line(rng):
    words, labels = rng.choice(OPENERS).split(), []
    for _ in range(rng.randint(1, 2)):
        aspect, opinion = rng.choice(ASPECTS).split(), rng.choice([*OPINIONS, "here"])
        span = [len(words) + 1, len(words) + len(aspect)]
        words += ["the", *aspect, "was", opinion, "and"]
        if opinion in OPINIONS:
            labels.append((span, [len(words) - 2], OPINIONS[opinion]))
        else:
            labels.append((span, [-1], "-"))
    return f"{' '.join(words[:-1])} .#### #### ####{labels}\n"


@pytest.fixture(scope="session")
def toy_arguments(tmp_path_factory):
    """Arguments that train a tiny model on a toy language, laid out as the public data is."""
    root, rng = tmp_path_factory.mktemp("toy"), random.Random(1)
    for name in corpora.SEMEVAL_SETS:
        (root / "asote" / name).mkdir(parents=True)
        for split, count in (("train", 200), ("dev", 30), ("test", 3)):
            lines = "".join(toy_line(rng) for _ in range(count))
            (root / "asote" / name / f"{split}.txt").write_text(lines)
    (root / "memd").mkdir()
    for name in corpora.MEMD_DOMAINS:
        for split in ("train", "dev"):
            (root / "memd" / f"{name}-{split}.json.gz").write_bytes(gzip.compress(b"[]"))
    for name in corpora.DMASTE_DOMAINS:
        (root / "dmaste" / name).mkdir(parents=True)
        for split in ("dev", "test"):
            (root / "dmaste" / name / f"{split}.txt").touch()

    words = " ".join(
        [*ASPECTS, *OPINIONS, *OPENERS, "the was here . , ! never came got lost please add"]
    ).split()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    BertTokenizer({word: i for i, word in enumerate(vocabulary)}).save_pretrained(root / "encoder")
    torch.manual_seed(1)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    BertModel(config).save_pretrained(root / "encoder")
    settings = f"""--seed {SEED} --epochs 4 --warmup-steps 10 --encoder-rate 1e-3 --head-rate 5e-3
        --fragments 40 --adversarial 0.001 --table-width 24 --tensor-slices 4 --corners 6
        --regions 8"""
    return ["train", "--data", str(root), "--encoder", str(root / "encoder"), *settings.split()]


@pytest.fixture(scope="session")
def toy_bundle(toy_arguments, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles") / "toy"
    assert main([*toy_arguments, "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def released_bundle():
    """A toy of format 1, as release 0.1.0 wrote it."""
    return ROOT / "e2e" / "testdata" / "released" / "bundle-1"


@pytest.fixture(scope="session")
def parity():
    with (ROOT / "infer" / "testdata" / "parity.jsonl").open() as lines:
        return [json.loads(line) for line in lines]
