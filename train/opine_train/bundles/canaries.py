"""Canary sentences: what a bundle must answer on any device before it is trusted."""

from dataclasses import replace
from typing import Any

from ..data.labels import Sentence, as_result
from ..network.predict import FLOOR, Predictor

_MARGIN = 0.15
_TEXTS = (
    "The screen is beautiful.",
    "The waiter was rude and the soup was cold.",
    "Great location, tiny room.",
    "The battery life is excellent, but the keyboard is terrible.",
    "We arrived on a Tuesday.",
    "The fabric is soft.",
    "I loved the characters.",
    "The service was slow.",
    "My sister ordered it in March.",
    "The pizza was delicious, the staff were friendly, and the prices were reasonable.",
    "Awful speakers",
    "The bed was not comfortable.",
)


def make_canaries(served: Predictor, exact: Predictor, threshold: float) -> list[dict[str, Any]]:
    """Return, as results, the sentences whose answer is too clear for a device to change it.

    It must hold well above and below the threshold, and without the rounding of int8. The results
    hold no kinds or categories, which have no threshold to keep a margin from.
    """
    threshold = max(threshold, 0.5 * served.encoder.sizes.argmax)
    lax, strict = (served(_TEXTS, max(threshold + by, FLOOR)) for by in (-_MARGIN, _MARGIN))
    unrounded = exact(_TEXTS, threshold)
    answers = [tuple(replace(f, kind="", category="") for f in found) for found in strict]
    return [
        as_result([Sentence(text, answers[i], marks_overall=True)], f"canary-{i + 1}")
        for i, text in enumerate(_TEXTS)
        if set(lax[i]) == set(strict[i]) == set(unrounded[i])
    ]
