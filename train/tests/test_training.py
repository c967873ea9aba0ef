import gzip
import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from opine_train import fit
from opine_train.bundles.bundle import WEIGHTS, Bundle
from opine_train.cli import main
from opine_train.data.labels import Finding


def test_a_model_of_other_sizes_learns_and_serves_in_int8(toy_bundle):
    bundle = Bundle.open(toy_bundle)
    assert bundle.manifest["sizes"]["table_width"] == 24
    assert bundle.manifest["scores"]["asote"]["f1"] > 80
    (found,) = bundle.predictor()(["The soup was awful."])
    assert found[0] == Finding((4, 8), (13, 18), "negative")


def test_an_interrupted_run_resumes_to_the_same_weights(
    toy_arguments, toy_bundle, tmp_path, monkeypatch
):
    arguments = [*toy_arguments, "--out", str(tmp_path / "toy")]
    steps = []

    def interrupt_the_fiftieth(*args, real=fit._backward):
        steps.append(None)
        if len(steps) == 50:
            raise KeyboardInterrupt
        return real(*args)

    monkeypatch.setattr(fit, "_backward", interrupt_the_fiftieth)
    with monkeypatch.context() as often:
        often.setattr(fit, "_SAVE_SECONDS", 0)
        assert main(arguments) == 1
    assert torch.load(tmp_path / "toy.pt")["next"][1] > 0
    assert main([*arguments, "--seed", "999"]) == 1
    assert len(steps) == 50
    assert main(arguments) == 0
    assert (tmp_path / "toy" / WEIGHTS).read_bytes() == (toy_bundle / WEIGHTS).read_bytes()


def test_training_goes_on_from_a_bundle_alone(toy_arguments, toy_bundle, tmp_path):
    gentle = ["--epochs", "1", "--head-rate", "1e-5", "--encoder-rate", "1e-5"]
    source = ["--from-bundle", str(toy_bundle), "--out", str(tmp_path / "next")]
    assert main([*toy_arguments[:3], *source, *gentle]) == 0
    manifest = Bundle.open(tmp_path / "next").manifest
    assert manifest["scores"]["asote"]["f1"] > 80
    before, after = load_file(toy_bundle / WEIGHTS), load_file(tmp_path / "next" / WEIGHTS)
    assert not np.array_equal(before["classes.weight"], after["classes.weight"])
    assert set(manifest["weights"]) == set(Bundle.open(toy_bundle).model().state_dict())


def test_a_folder_of_other_files_is_not_written_into(toy_arguments, tmp_path, capsys):
    (tmp_path / "notes.txt").touch()
    assert main([*toy_arguments, "--out", str(tmp_path)]) == 1
    assert "holds something other than a bundle" in capsys.readouterr().err


def test_a_damaged_bundle_is_refused(toy_bundle, tmp_path):
    folder = shutil.copytree(toy_bundle, tmp_path / "toy")
    (folder / WEIGHTS).write_bytes(b"")
    with pytest.raises(ValueError, match="checksum"):
        Bundle.open(folder)


def test_convert_keeps_every_sentence_and_triplet_of_the_tests(public_data, tmp_path):
    assert main(["convert", "--data", str(public_data), "--out", str(tmp_path)]) == 0
    dev = (tmp_path / "findings-english-dev.jsonl").read_text()
    source = gzip.decompress((public_data / "findings" / "english-dev.jsonl.gz").read_bytes())
    assert dev.count("\n") == source.count(b"\n")
    assert dev.count('"kind": "fact"') == source.count(b'"kind": "fact"') > 0
    lines = (tmp_path / "asote-14res-test.jsonl").read_text().splitlines()
    findings = [t for line in lines for t in json.loads(line)["sentences"][0]["triplets"]]
    source = (public_data / "asote" / "14res" / "test.txt").read_text()
    assert len(lines) == source.count("\n")
    assert len(findings) == sum(source.count(f"'{s}')") for s in ("POS", "NEU", "NEG"))
