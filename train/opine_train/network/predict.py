"""Runs a network over sentences and decodes its rectangles. infer/decode.go is the twin."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import torch

from ..data.labels import CATEGORIES, KINDS, SENTIMENTS, Finding, Sentence
from .batches import Inputs, by_length
from .encoding import Encoder, Window
from .model import INVALID, Outputs
from .rivals import Pooling, surest

Network = Callable[[Inputs], Outputs]
"""A PyTorch model or a bundle's graph."""

FLOOR = 0.05
"""Findings less sure than this are not kept, so no threshold can be lower."""

POOLED_FLOOR = 0.01
"""Rectangles less sure than this add nothing to a pool."""

LONGEST_PHRASE = 16
"""In words and punctuation marks. Labels have at most eight words, so more is a run-on."""


@dataclass(frozen=True)
class Predictor:
    network: Network
    encoder: Encoder
    pooling: Pooling | None = None
    """A model of findings has it, and a model of opinions does not."""
    device: str = "cpu"

    def __call__(
        self, texts: Sequence[str], threshold: float = FLOOR, semeval: bool = False
    ) -> list[list[Finding]]:
        """Return each sentence's findings, surest first.

        Filtering them by a higher threshold gives what that would, but for some overall opinions.
        SemEval's convention asks for exact boundaries, so its rectangles are not pooled.
        """
        pooling = None if semeval else self.pooling
        rectangles = self.rectangles(texts, POOLED_FLOOR if pooling else threshold, semeval)
        return choose(rectangles, len(texts), threshold, pooling, self.encoder.sizes.argmax)

    def answer(self, labelled: Sequence[Sentence], threshold: float = FLOOR) -> list[list[Finding]]:
        """Predict in the convention of the labels, which all share one."""
        return self([s.text for s in labelled], threshold, any(s.semeval for s in labelled))

    def rectangles(
        self, texts: Sequence[str], floor: float, semeval: bool = False
    ) -> Iterator[tuple[int, Finding, list[float]]]:
        """Yield each rectangle above floor: its text's index, its finding and its values."""
        encoder = self.encoder
        owned = [(i, w) for i, text in enumerate(texts) for w in encoder.windows(text, semeval)]
        windows = [window for _, window in owned]
        for batch in by_length(windows, 32, random.Random(0)):
            with torch.no_grad():
                out = self.network(Inputs.pad([windows[i] for i in batch], encoder, self.device))
            sure = 1 - out.values[..., INVALID] > floor
            if out.names is not None:
                sure &= out.boxes[..., 3] - out.boxes[..., 1] < LONGEST_PHRASE
            rows, boxes = sure.nonzero()[:, 0].tolist(), out.boxes[sure].tolist()
            names = [None] * len(rows) if out.names is None else out.names[sure].tolist()
            for i, values in enumerate(out.values[sure].tolist()):
                owner, window = owned[batch[rows[i]]]
                if finding := read_rectangle(window, boxes[i], values, names[i], semeval):
                    yield owner, finding, values


def choose(
    rectangles: Iterable[tuple[int, Finding, list[float]]],
    texts: int,
    threshold: float,
    pooling: Pooling | None,
    argmax: bool,
) -> list[list[Finding]]:
    """Return the findings of each of some texts, from what Predictor.rectangles yields."""
    found: list[list[Finding]] = [[] for _ in range(texts)]
    for owner, finding, classes in rectangles:
        if not argmax or max(classes) > classes[INVALID]:
            found[owner].append(finding)
    if not pooling:
        return [surest(findings, overlapping=argmax) for findings in found]
    # What two windows both found must count once.
    pooled = (pooling.pool(surest(each, overlapping=True)) for each in found)
    kept = ([f for f in findings if f.confidence >= threshold] for findings in pooled)
    return [sorted(findings, key=lambda f: -f.confidence) for findings in kept]


def read_rectangle(
    window: Window, box: list[int], classes: list[float], names: list[int] | None, semeval: bool
) -> Finding | None:
    """Return the finding that one rectangle of a window's table stands for, if any."""
    finding = _finding(window, box, classes)
    return finding and _named(finding, names, semeval)


def _finding(window: Window, box: list[int], classes: list[float]) -> Finding | None:
    words, (top, left, bottom, right) = window.words, box
    # A span at a cut may be part of a longer one, which the neighbouring window sees whole.
    if (window.cut_before and 1 in (top, left)) or (
        window.cut_after and len(words) in (bottom, right)
    ):
        return None
    aspect = (words[top - 1][0], words[bottom - 1][1]) if top else None
    sentiment = SENTIMENTS[max(range(INVALID), key=classes.__getitem__)]
    phrase = (words[left - 1][0], words[right - 1][1])
    return Finding(aspect, phrase, sentiment, 1 - classes[INVALID], "opinion")


def _named(finding: Finding, names: list[int] | None, semeval: bool) -> Finding:
    """A request is neutral, and a fact never is. SemEval has only opinions."""
    if not names:
        return finding
    kind, category = KINDS[names[0]], CATEGORIES[names[1]]
    if semeval or (kind == "fact" and finding.sentiment == "neutral"):
        kind = "opinion"
    sentiment = "neutral" if kind == "request" else finding.sentiment
    return replace(finding, sentiment=sentiment, kind=kind, category=category)
