"""Writes a trained model as a bundle."""

import json
import random
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from onnx import TensorProto, helper
from safetensors.numpy import save_file

from ..data.behaviour import pass_rates
from ..data.labels import CATEGORIES
from ..data.recipe import Recipe
from ..network import words
from ..network.confidence import calibrate
from ..network.encoding import Encoder
from ..network.model import BDTF
from ..network.predict import Predictor
from ..scores import score
from ..vectors import SAME_PROBLEM, SAME_PROBLEM_MULTILINGUAL, score_vectors
from . import bundle
from .canaries import make_canaries
from .decoding import Decoding
from .encoder_graph import build_vectors_graph
from .fp16 import Fp16
from .graph import build_graph
from .int8 import Int8
from .layers import Layers
from .scales import fix_scales
from .weights import SCALE, Weights, quantize, restore

_SCALE_SENTENCES = 600


@dataclass(frozen=True)
class Origin:
    """Where a model comes from."""

    name: str
    encoder: str
    training: list[dict[str, Any]]
    """The data and the schedule of each stage, oldest first."""
    decoding: Decoding = field(default_factory=Decoding)
    """What to keep if the recipe has nothing to tune on."""
    languages: tuple[str, ...] = ("en",)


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

    if not model.sizes.argmax:
        calibrate(model, encoder, recipe.tune.values())
    graphs = _write_graphs(model, encoder, recipe, stored, folder)
    served = Predictor(bundle.load_graph(folder, "int8"), encoder)
    decoding = origin.decoding.tuned(served, recipe)
    served = replace(served, pooling=decoding.pooling)
    exact = replace(served, network=model)
    _write_json(folder / bundle.CANARIES, make_canaries(served, exact, decoding.threshold))

    scores = {}
    for name, dev in recipe.report.items():
        threshold = decoding.threshold_for(dev)
        scores[name] = asdict(score(dev, served.answer(dev, threshold), threshold))
    files = [*graphs.values(), bundle.WEIGHTS, bundle.TOKENIZER, bundle.CANARIES]
    manifest = {
        "format": bundle.FINDINGS_FORMAT if model.namer else bundle.OPINIONS_FORMAT,
        "name": origin.name,
        "languages": origin.languages,
        **decoding.for_manifest(),
        **({"categories": CATEGORIES} if model.namer else {}),
        "word_rules": words.RULES,
        "sizes": asdict(model.sizes),
        "special_tokens": asdict(encoder.special),
        "graphs": graphs,
        "files": {name: bundle.checksum(folder / name) for name in files},
        "calibration": model.calibration.double().round(decimals=4).tolist(),
        "training": origin.training,
        "scores": scores,
        "behaviour": pass_rates(served, decoding.threshold),
        **_describe_vectors(model, encoder, recipe, folder, origin),
        "encoder": {"name": origin.encoder, "config": model.encoder.config.to_diff_dict()},
        "weights": {
            name: f"{value.dtype}{list(value.shape)}"
            for name, value in weights.items()
            if not name.endswith(SCALE)
        },
    }
    _write_json(folder / bundle.MANIFEST, manifest)
    return manifest


def _write_graphs(
    model: BDTF, encoder: Encoder, recipe: Recipe, stored: dict[str, TensorProto], folder: Path
) -> dict[str, str]:
    """Return the name of each graph's file."""
    texts = [sentence.text for source in recipe.sources for sentence in source.sentences]
    sample = random.Random(0).sample(texts, min(len(texts), _SCALE_SENTENCES))
    scales = fix_scales(model, encoder, sample)
    forms = {"int8": Int8(stored, scales), "fp16": Fp16(stored), "fp32": Layers(stored)}
    graphs = {name: build_graph(layers, model) for name, layers in forms.items()}
    if model.embedder:
        graphs[bundle.VECTORS] = build_vectors_graph(
            Int8(stored, scales), model.embedder.encoder.config
        )
    for name, graph in graphs.items():
        (folder / f"{name}.onnx").write_bytes(graph.SerializeToString())
    return {name: f"{name}.onnx" for name in graphs}


def _describe_vectors(
    model: BDTF, encoder: Encoder, recipe: Recipe, folder: Path, origin: Origin
) -> dict[str, Any]:
    if not model.embedder:
        return {}
    width = model.encoder.config.hidden_size
    layers = model.embedder.encoder.config.num_hidden_layers
    same = SAME_PROBLEM_MULTILINGUAL if len(origin.languages) > 1 else SAME_PROBLEM
    description: dict[str, Any] = {"width": width, "layers": layers, "same_problem": same}
    if lists := recipe.problems.get("report"):
        embed = bundle.load_vectors_graph(folder)
        description["scores"] = score_vectors(embed, encoder, lists, same)
    return {bundle.VECTORS: description}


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
