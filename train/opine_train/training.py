"""Takes a model from its starting point, through a recipe, to a bundle."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel

from .bundles.bundle import Bundle
from .bundles.export import Origin, export
from .bundles.graph import check_encoder
from .bundles.weights import unround
from .data.recipe import Recipe
from .fit import fit
from .network.encoding import Encoder
from .network.model import BDTF
from .settings import Schedule, Sizes

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Start:
    """A model that is ready to be trained."""

    model: BDTF
    encoder: Encoder
    origin: Origin

    @classmethod
    def from_encoder(cls, source: str, sizes: Sizes, seed: int) -> "Start":
        """Put a new table on an encoder, named as on the Hugging Face hub or by its folder."""
        pretrained = AutoModel.from_pretrained(source)
        check_encoder(pretrained.config)
        pretrained.pooler = None
        torch.manual_seed(seed)
        origin = Origin(name="", encoder=source, training=[])
        return cls(BDTF(pretrained, sizes), Encoder.from_pretrained(source, sizes), origin)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Start":
        m = bundle.manifest
        origin = Origin(m["name"], m["encoder"]["name"], m["training"], m["threshold"])
        model = bundle.model()
        unround(model)
        return cls(model, bundle.encoder(), origin)

    def train(
        self, recipe: Recipe, schedule: Schedule, state: Path, out: Path, name: str
    ) -> dict[str, Any]:
        """Train, write the bundle to out and return its manifest."""
        fit(self.model, self.encoder, recipe, schedule, state)
        stage = {"data": recipe.description(), "schedule": asdict(schedule)}
        origin = replace(self.origin, name=name, training=[*self.origin.training, stage])
        return export(self.model, self.encoder, recipe, out, origin)
