"""Runs a network over sentences and decodes its rectangles. infer/decode.go is the twin."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence

import torch
from torch import Tensor

from ..data.labels import SENTIMENTS, Triplet, meet
from .batches import Inputs, by_length
from .encoding import Encoder, Window
from .model import INVALID

Network = Callable[[Inputs], tuple[Tensor, Tensor]]
"""A PyTorch model or a bundle's graph."""

FLOOR = 0.05
"""Triplets less sure than this are not kept, so no threshold can be lower."""

_OVERALL_RANK = 0.5
"""What an overall opinion's confidence counts beside a triplet's, which has more to get right."""


def predict(
    network: Network,
    encoder: Encoder,
    texts: Sequence[str],
    device: str = "cpu",
    threshold: float = FLOOR,
) -> list[list[Triplet]]:
    """Return each sentence's triplets, surest first.

    Filtering them by a higher threshold gives what that would, but for some overall opinions.
    """
    argmax = encoder.sizes.argmax
    found: list[list[Triplet]] = [[] for _ in texts]
    for owner, triplet, classes in rectangles(network, encoder, texts, device, threshold):
        if not argmax or max(classes) > classes[INVALID]:
            found[owner].append(triplet)
    return [surest(triplets, overlapping=argmax) for triplets in found]


def rectangles(
    network: Network, encoder: Encoder, texts: Sequence[str], device: str, floor: float
) -> Iterator[tuple[int, Triplet, list[float]]]:
    """Yield each rectangle above floor: its text's index, its triplet and the network's values."""
    owned = [(i, window) for i, text in enumerate(texts) for window in encoder.windows(text)]
    windows = [window for _, window in owned]
    for batch in by_length(windows, 32, random.Random(0)):
        with torch.no_grad():
            boxes, values = network(Inputs.pad([windows[i] for i in batch], encoder, device))
        for i, its_boxes, its_values in zip(batch, boxes.tolist(), values.tolist(), strict=True):
            for box, row in zip(its_boxes, its_values, strict=True):
                if 1 - row[INVALID] > floor and (triplet := _triplet(windows[i], box, row)):
                    yield owned[i][0], triplet, row


def _triplet(window: Window, box: list[int], classes: list[float]) -> Triplet | None:
    words, (top, left, bottom, right) = window.words, box
    # A span at a cut may be part of a longer one, which the neighbouring window sees whole.
    if (window.cut_before and 1 in (top, left)) or (
        window.cut_after and len(words) in (bottom, right)
    ):
        return None
    aspect = (words[top - 1][0], words[bottom - 1][1]) if top else None
    sentiment = SENTIMENTS[max(range(INVALID), key=classes.__getitem__)]
    opinion = (words[left - 1][0], words[right - 1][1])
    return Triplet(aspect, opinion, sentiment, 1 - classes[INVALID])


def surest(triplets: Iterable[Triplet], overlapping: bool = False) -> list[Triplet]:
    """Keep the surest of those that overlap, or with overlapping only of those that coincide.

    An opinion is either overall or about aspects.
    """

    def rival(a: Triplet, b: Triplet) -> bool:
        if overlapping:
            return (a.aspect, a.opinion) == (b.aspect, b.opinion)
        return meet(a.opinion, b.opinion) and (
            not (a.aspect and b.aspect) or meet(a.aspect, b.aspect)
        )

    kept: list[Triplet] = []
    for triplet in sorted(
        triplets, key=lambda t: -t.confidence * (1 if t.aspect else _OVERALL_RANK)
    ):
        if not any(rival(triplet, other) for other in kept):
            kept.append(triplet)
    return kept
