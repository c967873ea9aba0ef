"""Reads a bundle. docs/model.md describes the format."""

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
from transformers import AutoConfig, AutoModel

from ..network.batches import Inputs
from ..network.encoding import Encoder, SpecialTokens
from ..network.model import BDTF, UNCALIBRATED
from ..network.predict import Network
from ..settings import Sizes
from .layers import Precision
from .weights import restore

FORMAT = 1
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.json"
CANARIES = "canaries.json"


def checksum(path: Path) -> dict[str, str | int]:
    content = path.read_bytes()
    return {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}


def load_graph(folder: Path, precision: Precision) -> Network:
    """Load one of a bundle's graphs on the CPU."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(
        folder / f"{precision}.onnx", options, providers=["CPUExecutionProvider"]
    )

    def run(inputs: Inputs) -> tuple[Tensor, Tensor]:
        feed = {name: tensor.numpy() for name, tensor in vars(inputs).items()}
        boxes, probabilities = session.run(["boxes", "probabilities"], feed)
        return torch.from_numpy(boxes), torch.from_numpy(probabilities)

    return run


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> "Bundle":
        if not (folder / MANIFEST).is_file():
            raise ValueError(f"{folder} is not a bundle: it has no {MANIFEST}")
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] != FORMAT:
            raise ValueError(f"{folder} has format {manifest['format']}, not {FORMAT}")
        for name, expected in manifest["files"].items():
            if checksum(folder / name) != expected:
                raise ValueError(f"{folder / name} does not match its checksum in {MANIFEST}")
        return cls(folder, manifest)

    def encoder(self) -> Encoder:
        return Encoder(
            Tokenizer.from_file(str(self.folder / TOKENIZER)),
            SpecialTokens(**self.manifest["special_tokens"]),
            Sizes(**self.manifest["sizes"]),
        )

    def model(self) -> BDTF:
        """Rebuild the PyTorch model, from the bundle alone."""
        config = AutoConfig.for_model(**self.manifest["encoder"]["config"])
        encoder = AutoModel.from_config(config, add_pooling_layer=False)  # type: ignore[no-untyped-call]
        model = BDTF(encoder, Sizes(**self.manifest["sizes"]))
        restore(model, load_file(self.folder / WEIGHTS))
        model.calibration = torch.tensor(self.manifest.get("calibration", [UNCALIBRATED] * 2))
        return model.eval()
