"""The numbers by which a bundle turns rectangles into findings, and how they are chosen."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..data.labels import Sentence
from ..data.recipe import Recipe
from ..network.confidence import fit_pooling
from ..network.predict import FLOOR, Predictor
from ..network.rivals import Pooling
from ..scores import good_thresholds
from .bundle import Bundle

_SPARE_F1 = 0.5
"""A model of opinions spends this on fewer false alarms, and SemEval's convention on missing fewer.

Findings get the best F1: below that threshold, most of what a reader would be shown is wrong.
"""


@dataclass(frozen=True)
class Decoding:
    threshold: float = 0.5
    pooling: Pooling | None = None
    """Only a model of findings has it, or the next."""
    semeval_threshold: float | None = None

    @classmethod
    def of(cls, bundle: Bundle) -> "Decoding":
        m = bundle.manifest
        return cls(m["threshold"], bundle.pooling(), m.get("semeval_threshold"))

    def for_findings(self) -> "Decoding":
        return Decoding(self.threshold, Pooling(), self.threshold)

    def for_manifest(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def threshold_for(self, labelled: Sequence[Sentence]) -> float:
        semeval = any(sentence.semeval for sentence in labelled)
        return (self.semeval_threshold if semeval else None) or self.threshold

    def tuned(self, served: Predictor, recipe: Recipe) -> "Decoding":
        """Choose each number that the recipe has sentences to tune on, and keep the rest."""
        if served.encoder.sizes.argmax:
            return replace(self, threshold=FLOOR)
        semeval = [dev for dev in recipe.tune.values() if any(s.semeval for s in dev)]
        own = [dev for dev in recipe.tune.values() if dev and dev not in semeval]
        tuned, served = self, replace(served, pooling=self.pooling)

        def good(sets: list[list[Sentence]], give: float = _SPARE_F1) -> list[float]:
            return good_thresholds(*((dev, served.answer(dev)) for dev in sets), give=give)

        if own and self.pooling:
            served = replace(served, pooling=fit_pooling(served, [s for dev in own for s in dev]))
            tuned = replace(tuned, pooling=served.pooling, threshold=max(good(own, 0)))
        elif own:
            tuned = replace(tuned, threshold=max(good(own)))
        if semeval:
            tuned = replace(tuned, semeval_threshold=min(good(semeval)))
        return tuned
