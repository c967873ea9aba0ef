"""Writes a trained model as a bundle."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from onnx import TensorProto, helper
from safetensors.numpy import save_file

from ..data.behaviour import pass_rates
from ..data.labels import Sentence
from ..data.recipe import Recipe
from ..network import words
from ..network.confidence import calibrate
from ..network.encoding import Encoder
from ..network.model import BDTF
from ..network.predict import FLOOR, predict
from ..scores import Predictions, best_threshold, score
from . import bundle
from .canaries import make_canaries
from .graph import build_graph
from .int8 import Int8
from .layers import Layers, Precision
from .scales import fix_scales
from .weights import SCALE, Weights, quantize, restore

_SCALE_SENTENCES = 600
_F1_FOR_FEWER_ALARMS = 0.5


@dataclass(frozen=True)
class Origin:
    """Where a model comes from."""

    name: str
    encoder: str
    training: list[dict[str, Any]]
    """The data and the schedule of each stage, oldest first."""
    threshold: float = 0.5
    """What to keep if the recipe has nothing to tune on."""


def export(
    model: BDTF, encoder: Encoder, recipe: Recipe, folder: Path, origin: Origin
) -> dict[str, Any]:
    """Write the bundle and return its manifest. The model is left with the bundle's weights.

    The threshold, scores and canaries come from the int8 graph, which is what gets served.
    """
    folder.mkdir(parents=True, exist_ok=True)
    weights = quantize(model)
    restore(model, weights)
    stored = _save_weights(weights, folder / bundle.WEIGHTS)
    encoder.tokenizer.save(str(folder / bundle.TOKENIZER), pretty=False)

    tune = [sentence for sentences in recipe.tune.values() for sentence in sentences]
    if not model.sizes.argmax:
        calibrate(model, encoder, tune)
    texts = [sentence.text for source in recipe.sources for sentence in source.sentences]
    sample = random.Random(0).sample(texts, min(len(texts), _SCALE_SENTENCES))
    scales = fix_scales(model, encoder, sample)
    graphs = {precision: f"{precision}.onnx" for precision in get_args(Precision)}
    for precision, name in graphs.items():
        layers = Int8(stored, scales) if precision == "int8" else Layers(precision, stored)
        (folder / name).write_bytes(build_graph(layers, model).SerializeToString())

    served = bundle.load_graph(folder, "int8")

    threshold = FLOOR if model.sizes.argmax else origin.threshold
    if tune and not model.sizes.argmax:
        sets = [
            (dev, predict(served, encoder, [s.text for s in dev])) for dev in recipe.tune.values()
        ]
        threshold = best_threshold(*sets, give=_F1_FOR_FEWER_ALARMS)

    def found(sentences: Sequence[Sentence]) -> Predictions:
        return predict(served, encoder, [s.text for s in sentences], threshold=threshold)

    _write_json(folder / bundle.CANARIES, make_canaries(served, encoder, threshold))

    files = [*graphs.values(), bundle.WEIGHTS, bundle.TOKENIZER, bundle.CANARIES]
    manifest = {
        "format": bundle.FORMAT,
        "name": origin.name,
        "languages": ["en"],
        "threshold": threshold,
        "word_rules": words.RULES,
        "sizes": asdict(model.sizes),
        "special_tokens": asdict(encoder.special),
        "graphs": graphs,
        "files": {name: bundle.checksum(folder / name) for name in files},
        "calibration": model.calibration.double().round(decimals=4).tolist(),
        "training": origin.training,
        "scores": {
            name: asdict(score(dev, found(dev), threshold)) for name, dev in recipe.report.items()
        },
        "behaviour": pass_rates(found, threshold),
        "encoder": {"name": origin.encoder, "config": model.encoder.config.to_diff_dict()},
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
