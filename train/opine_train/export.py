"""Writes a trained model as a bundle."""

import json
import random
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from onnx import TensorProto, helper
from safetensors.numpy import save_file

from . import bundle, words
from .calibration import calibrate
from .canaries import make_canaries
from .encoding import Encoder
from .graph import build_graph
from .layers import Layers, Precision
from .model import BDTF
from .predict import predict
from .recipe import Recipe
from .scores import best_threshold, score
from .weights import SCALE, Weights, quantize

_CALIBRATION_SENTENCES = 1500


def export(
    model: BDTF, encoder: Encoder, recipe: Recipe, folder: Path, origin: dict[str, Any]
) -> dict[str, Any]:
    """Write the bundle and return its manifest. origin holds the manifest's name and history.

    The threshold, scores and canaries come from the int8 graph, which is what gets served.
    """
    folder.mkdir(parents=True, exist_ok=True)
    weights = quantize(model)
    stored = _save_weights(weights, folder / bundle.WEIGHTS)
    encoder.tokenizer.save(str(folder / bundle.TOKENIZER), pretty=False)

    texts = [sentence.text for sentence in recipe.asote + recipe.memd]
    sample = random.Random(0).sample(texts, min(len(texts), _CALIBRATION_SENTENCES))
    scales = calibrate(model, encoder, sample)
    graphs = {precision: f"{precision}.onnx" for precision in get_args(Precision)}
    for precision, name in graphs.items():
        graph = build_graph(Layers(precision, stored, scales), model.encoder.config, model.sizes)
        (folder / name).write_bytes(graph.SerializeToString())

    served = bundle.load_graph(folder, "int8")
    found = {n: predict(served, encoder, [s.text for s in dev]) for n, dev in recipe.dev.items()}
    threshold = best_threshold(recipe.dev["asote"], found["asote"])
    _write_json(folder / bundle.CANARIES, make_canaries(served, encoder, threshold))

    files = [*graphs.values(), bundle.WEIGHTS, bundle.TOKENIZER, bundle.CANARIES]
    manifest = {
        "format": bundle.FORMAT,
        "name": origin["name"],
        "languages": ["en"],
        "threshold": threshold,
        "word_rules": words.RULES,
        "sizes": asdict(model.sizes),
        "special_tokens": asdict(encoder.special),
        "graphs": graphs,
        "files": {name: bundle.checksum(folder / name) for name in files},
        "training": {"data": recipe.description(), "schedule": origin["schedule"]},
        "scores": {
            f"{name} dev": asdict(score(dev, found[name], threshold))
            for name, dev in recipe.dev.items()
        },
        "encoder": {"name": origin["encoder"], "config": model.encoder.config.to_diff_dict()},
        "weights": {
            name: f"{value.dtype}{list(value.shape)}"
            for name, value in weights.items()
            if not name.endswith(SCALE)
        },
    }
    _write_json(folder / bundle.MANIFEST, manifest)
    return manifest


def _save_weights(weights: Weights, path: Path) -> dict[str, TensorProto]:
    """Save the weights, and return ONNX references to where each lies in the file."""
    save_file(weights, path)
    path.chmod(0o644)
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
    stored = {}
    for name, value in weights.items():
        first, end = header[name]["data_offsets"]
        tensor = TensorProto(
            name=name,
            dims=value.shape,
            data_type=helper.np_dtype_to_tensor_dtype(value.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, at in (
            ("location", path.name),
            ("offset", start + first),
            ("length", end - first),
        ):
            tensor.external_data.add(key=key, value=str(at))
        stored[name] = tensor
    return stored


def _write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
