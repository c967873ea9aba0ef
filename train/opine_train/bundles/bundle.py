"""Reads a bundle. docs/reference/bundles.md describes the format."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModel, PreTrainedModel

from ..network.batches import Inputs
from ..network.embedder import Embed, Embedder
from ..network.encoding import Encoder, SpecialTokens
from ..network.model import BDTF, UNCALIBRATED, Outputs
from ..network.predict import Network, Predictor
from ..network.rivals import Pooling
from ..settings import Sizes
from .layers import Precision
from .weights import restore

OPINIONS_FORMAT = 1
FINDINGS_FORMAT = 2
"""Adds kinds, categories, pooling, SemEval's convention as a switch, and vectors."""

VECTORS = "vectors"
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.json"
CANARIES = "canaries.json"


def checksum(path: Path) -> dict[str, str | int]:
    content = path.read_bytes()
    return {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}


def load_graph(folder: Path, precision: Precision) -> Network:
    """Load one of a bundle's graphs on the CPU."""
    session = _session(folder / f"{precision}.onnx")

    def run(inputs: Inputs) -> Outputs:
        feed = {name: tensor.numpy() for name, tensor in vars(inputs).items()}
        return Outputs(*map(torch.from_numpy, session.run(None, feed)))

    return run


def load_vectors_graph(folder: Path) -> Embed:
    session = _session(folder / f"{VECTORS}.onnx")

    def run(token_ids: Tensor, token_counts: Tensor) -> Tensor:
        feed = {"token_ids": token_ids.numpy(), "token_counts": token_counts.numpy()}
        return torch.from_numpy(session.run(None, feed)[0])

    return run


def _session(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _untrained(config: dict[str, Any]) -> PreTrainedModel:
    encoder: PreTrainedModel = AutoModel.from_config(  # type: ignore[no-untyped-call]
        AutoConfig.for_model(**config), add_pooling_layer=False
    )
    return encoder


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> "Bundle":
        if not (folder / MANIFEST).is_file():
            raise ValueError(f"{folder} is not a bundle: it has no {MANIFEST}")
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] not in (OPINIONS_FORMAT, FINDINGS_FORMAT):
            raise ValueError(f"{folder} has format {manifest['format']}\nTry: a newer opine-train")
        for name, expected in manifest["files"].items():
            if checksum(folder / name) != expected:
                raise ValueError(f"{folder / name} does not match its checksum in {MANIFEST}")
        return cls(folder, manifest)

    @property
    def finds_facts(self) -> bool:
        """Whether it is a model of findings, and not of opinions alone."""
        return bool(self.manifest["format"] == FINDINGS_FORMAT)

    def encoder(self) -> Encoder:
        return Encoder(
            Tokenizer.from_file(str(self.folder / TOKENIZER)),
            SpecialTokens(**self.manifest["special_tokens"]),
            Sizes(**self.manifest["sizes"]),
        )

    def pooling(self) -> Pooling | None:
        return Pooling(**self.manifest["pooling"]) if "pooling" in self.manifest else None

    def predictor(self, precision: Precision = "int8") -> Predictor:
        """Predict through one of the graphs. int8 is what gets served."""
        return Predictor(load_graph(self.folder, precision), self.encoder(), self.pooling())

    def model(self) -> BDTF:
        """Rebuild the PyTorch model, from the bundle alone."""
        config = self.manifest["encoder"]["config"]
        model = BDTF(_untrained(config), Sizes(**self.manifest["sizes"]))
        if VECTORS in self.manifest:
            layers = self.manifest[VECTORS].get("layers", config["num_hidden_layers"])
            model.carry(Embedder(_untrained(config | {"num_hidden_layers": layers})))
        restore(model, load_file(self.folder / WEIGHTS))
        model.calibration = torch.tensor(self.manifest.get("calibration", [UNCALIBRATED] * 2))
        return model.eval()
