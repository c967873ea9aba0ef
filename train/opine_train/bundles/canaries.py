"""Canary sentences: what a bundle must answer on any device before it is trusted."""

from typing import Any

from ..data.labels import Sentence, as_result
from ..network.encoding import Encoder
from ..network.predict import Network, predict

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
    canaries = []
    threshold = max(threshold, 0.5 * encoder.sizes.argmax)
    for i, (text, found) in enumerate(zip(_TEXTS, predict(network, encoder, _TEXTS), strict=True)):
        if all(abs(candidate.confidence - threshold) >= _MARGIN for candidate in found):
            kept = tuple(c for c in found if c.confidence >= threshold)
            canaries.append(as_result(Sentence(text, kept, marks_overall=True), f"canary-{i + 1}"))
    return canaries
