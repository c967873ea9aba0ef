"""Runs a network over sentences and decodes its rectangles. infer/decode.go is the twin."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from .batches import Inputs, by_length
from .encoding import Encoder, Window
from .labels import SENTIMENTS, Span, Triplet
from .model import INVALID

Network = Callable[[Inputs], tuple[Tensor, Tensor]]
"""A PyTorch model or a bundle's graph."""

FLOOR = 0.05
"""Candidates less sure than this are not kept, so no threshold can be lower."""


@dataclass(frozen=True)
class Candidate:
    triplet: Triplet
    confidence: float


def predict(
    network: Network, encoder: Encoder, texts: Sequence[str], device: str = "cpu"
) -> list[list[Candidate]]:
    """Return each sentence's candidates, best first, with no two overlapping."""
    owned = [(i, window) for i, text in enumerate(texts) for window in encoder.windows(text)]
    windows = [window for _, window in owned]
    found: list[list[Candidate]] = [[] for _ in texts]
    for batch in by_length(windows, 32, random.Random(0)):
        with torch.no_grad():
            boxes, probabilities = network(Inputs.pad([windows[i] for i in batch], encoder, device))
        for i, b, p in zip(batch, boxes.tolist(), probabilities.tolist(), strict=True):
            found[owned[i][0]] += _candidates(windows[i], b, p)
    return [_without_overlaps(candidates) for candidates in found]


def _candidates(
    window: Window, boxes: list[list[int]], probabilities: list[list[float]]
) -> Iterable[Candidate]:
    words = window.words
    for (top, left, bottom, right), classes in zip(boxes, probabilities, strict=True):
        confidence = 1 - classes[INVALID]
        if confidence < FLOOR:
            continue
        # A span at a cut may be part of a longer one, which the neighbouring window sees whole.
        if (window.cut_before and 1 in (top, left)) or (
            window.cut_after and len(words) in (bottom, right)
        ):
            continue
        aspect = (words[top - 1][0], words[bottom - 1][1]) if top else None
        sentiment = SENTIMENTS[max(range(INVALID), key=classes.__getitem__)]
        opinion = (words[left - 1][0], words[right - 1][1])
        yield Candidate(Triplet(aspect, opinion, sentiment), confidence)


def _without_overlaps(candidates: list[Candidate]) -> list[Candidate]:
    """Keep the surest of those that overlap. An opinion is either overall or about aspects."""

    def meet(a: Span | None, b: Span | None) -> bool:
        return a is None or b is None or (a[0] < b[1] and b[0] < a[1])

    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda c: -c.confidence):
        new = candidate.triplet
        if not any(
            meet(new.aspect, old.triplet.aspect) and meet(new.opinion, old.triplet.opinion)
            for old in kept
        ):
            kept.append(candidate)
    return kept
