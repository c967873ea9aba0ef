"""Takes a model from its starting point, through a recipe, to a bundle."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import AutoConfig, AutoModel, PreTrainedModel

from .bundles.bundle import Bundle
from .bundles.decoding import Decoding
from .bundles.encoder_graph import check_encoder
from .bundles.export import Origin, export
from .bundles.weights import unround
from .data.languages_recipe import LANGUAGES
from .data.recipe import Recipe
from .fit import fit
from .network.encoding import Encoder
from .network.guide import Guide
from .network.model import BDTF
from .network.vocabulary import cut_vocabulary, in_lower_case
from .settings import Schedule, Sizes
from .vectors import train_embedder

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_MULTILINGUAL_LAYERS = 10
"""Of its twelve. With all, the model would run at under half the English one's speed."""
_MULTILINGUAL_PIECES = 40_000
"""Of its 250,000. With more, the bundle would pass 60 MB."""


@dataclass(frozen=True)
class Start:
    """A model that is ready to be trained."""

    model: BDTF
    encoder: Encoder
    origin: Origin

    @classmethod
    def from_encoder(cls, source: str, sizes: Sizes, seed: int) -> "Start":
        """Put a new table on an encoder, named as on the Hugging Face hub or by its folder."""
        pretrained = _pretrained(source)
        torch.manual_seed(seed)
        origin = Origin(name="", encoder=source, training=[])
        return cls(BDTF(pretrained, sizes), Encoder.from_pretrained(source, sizes), origin)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Start":
        m = bundle.manifest
        origin = Origin(
            m["name"],
            m["encoder"]["name"],
            m["training"],
            Decoding.of(bundle),
            tuple(m["languages"]),
        )
        model = bundle.model()
        unround(model)
        return cls(model, bundle.encoder(), origin)

    @classmethod
    def for_languages(cls, english: Bundle, texts: Sequence[str]) -> "Start":
        """Put an English model's table on a multilingual encoder, cut down to what texts need."""
        model, pretrained = english.model(), _pretrained(MULTILINGUAL_ENCODER)
        encoder = Encoder.from_pretrained(MULTILINGUAL_ENCODER, model.sizes)
        encoder = in_lower_case(encoder.for_findings(model.sizes))
        encoder = cut_vocabulary(pretrained, encoder, texts, _MULTILINGUAL_PIECES)
        layers = list(pretrained.get_submodule("encoder.layer").children())
        pretrained.set_submodule("encoder.layer", nn.ModuleList(layers[:_MULTILINGUAL_LAYERS]))
        pretrained.config.num_hidden_layers = _MULTILINGUAL_LAYERS
        pretrained.get_input_embeddings().requires_grad_(False)
        model.encoder, model.embedder = pretrained, None
        stages, decoding = english.manifest["training"], Decoding.of(english)
        return cls(model, encoder, Origin("", MULTILINGUAL_ENCODER, stages, decoding, LANGUAGES))

    def for_findings(self, seed: int) -> "Start":
        """Give a model of opinions the layers for kinds and categories, unless it has them."""
        if self.model.namer:
            return self
        torch.manual_seed(seed)
        self.model.add_namer()
        origin = replace(self.origin, decoding=self.origin.decoding.for_findings())
        return Start(self.model, self.encoder.for_findings(self.model.sizes), origin)

    def train(
        self,
        recipe: Recipe,
        schedule: Schedule,
        state: Path,
        out: Path,
        name: str,
        guide: Guide | None = None,
    ) -> dict[str, Any]:
        """Train, write the bundle to out and return its manifest."""
        fit(self.model, self.encoder, recipe, schedule, state, guide)
        if lists := recipe.problems.get("train"):
            pretrained = _pretrained(self.origin.encoder)
            pretrained.set_input_embeddings(self.model.encoder.get_input_embeddings())
            self.model.carry(
                train_embedder(pretrained, self.encoder, lists, schedule.seed, recipe.translations)
            )
        return self.write(recipe, schedule, out, name)

    def write(self, recipe: Recipe, schedule: Schedule, out: Path, name: str) -> dict[str, Any]:
        """Write the model as a bundle that a recipe has trained, and return its manifest."""
        stage = {"data": recipe.description(), "schedule": asdict(schedule)}
        origin = replace(self.origin, name=name, training=[*self.origin.training, stage])
        return export(self.model, self.encoder, recipe, out, origin)


def _pretrained(source: str) -> PreTrainedModel:
    check_encoder(AutoConfig.from_pretrained(source))
    encoder: PreTrainedModel = AutoModel.from_pretrained(source, add_pooling_layer=False)
    return encoder
