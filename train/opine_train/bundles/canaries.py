"""Canary sentences: what a bundle must answer on any device before it is trusted."""

from typing import Any

from ..data.labels import Sentence, as_result
from ..network.encoding import Encoder
from ..network.predict import FLOOR, Network, predict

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


def make_canaries(network: Network, encoder: Encoder, threshold: float) -> list[dict[str, Any]]:
    """Return, as results, the sentences whose answer is too clear for a device to change it."""
    threshold = max(threshold, 0.5 * encoder.sizes.argmax)
    lax, strict = (
        predict(network, encoder, _TEXTS, threshold=max(threshold + shift, FLOOR))
        for shift in (-_MARGIN, _MARGIN)
    )
    return [
        as_result(Sentence(text, tuple(strict[i]), marks_overall=True), f"canary-{i + 1}")
        for i, text in enumerate(_TEXTS)
        if lax[i] == strict[i]
    ]
