"""The training loss: corners, rectangles, names and B/I/O tags, each summed in a sentence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from ..data.labels import CATEGORIES, KINDS, SENTIMENTS
from .batches import Box, Example
from .model import BDTF, INVALID, Table

_IGNORED = -100
_TAG_WEIGHT = 0.5
_CATEGORY_WEIGHT = 1.5
_CATEGORY_SMOOTHING = 0.05
"""Many findings could go under either of two categories, so no label is taken as certain."""


def loss(model: BDTF, table: Table, examples: Sequence[Example]) -> Tensor:
    corners = table.corner_logits.detach().cpu()
    examples = [narrowed(e, corners[i]) if e.loose_opinions else e for i, e in enumerate(examples)]
    return (
        _corner_loss(table, examples)
        + _region_loss(model, table, examples)
        + _name_loss(model, table, examples)
        + _TAG_WEIGHT * _tag_loss(model, table, examples)
    ) / len(examples)


def narrowed(example: Example, corner_logits: Tensor) -> Example:
    """Narrow each triplet's opinion to the run of its words that the model likes best.

    So data with long opinions teaches where a triplet is, and the other data how long it is.
    """

    def narrow(top: int, left: int, bottom: int, right: int) -> Box:
        starts = corner_logits[top, :, 0].tolist()
        ends = corner_logits[bottom, :, 1].tolist()
        runs = ((a, b) for a in range(left, right + 1) for b in range(a, right + 1))
        first, last = max(runs, key=lambda run: starts[run[0]] + ends[run[1]])
        return top, first, bottom, last

    boxes = {narrow(*box) if t.aspect else box: t for box, t in example.boxes.items()}
    return replace(example, boxes=boxes)


def _judged(example: Example, left: int, right: int) -> bool:
    """Tell whether the labels say if these columns are an overall opinion.

    Even data that marks none says so of an opinion that it gives an aspect. Left unsaid, the model
    takes such opinions for overall ones, and loses their triplets.
    """
    return example.marks_overall or any(b[1] <= right and left <= b[3] for b in example.boxes)


def _corner_loss(table: Table, examples: Sequence[Example]) -> Tensor:
    target = torch.zeros(table.corner_logits.shape)
    counted = table.eligible.cpu().clone()
    for i, example in enumerate(examples):
        if not example.marks_overall:
            judged = [_judged(example, column, column) for column in range(counted.shape[2])]
            counted[i, 0] &= torch.tensor(judged)
        for (top, left, bottom, right), finding in example.boxes.items():
            target[i, top, left, 0] += finding.confidence
            target[i, bottom, right, 1] += finding.confidence
    target.clamp_(max=1)
    device = table.cells.device
    return functional.binary_cross_entropy_with_logits(
        table.corner_logits, target.to(device), counted[..., None].to(device), reduction="sum"
    )


def _region_loss(model: BDTF, table: Table, examples: Sequence[Example]) -> Tensor:
    proposed, _, real = (tensor.tolist() for tensor in model.propose(table))
    rows, targets = [], []
    for i, example in enumerate(examples):
        boxes: list[Box] = [
            tuple(box)
            for box, is_real in zip(proposed[i], real[i], strict=True)
            if is_real and (box[0] > 0 or _judged(example, box[1], box[3]))
        ]
        for box in dict.fromkeys([*boxes, *example.boxes]):
            target = [0.0] * INVALID + [1.0]
            if finding := example.boxes.get(box):
                target[SENTIMENTS.index(finding.sentiment)] = finding.confidence
                target[INVALID] -= finding.confidence
            rows.append((i, *box))
            targets.append(target)
    packed = torch.tensor(rows, dtype=torch.long, device=table.cells.device).view(-1, 5)
    logits = model.classify(table, packed[:, 0], packed[:, 1:])
    return -(logits.log_softmax(-1) * logits.new_tensor(targets).view_as(logits)).sum()


def _name_loss(model: BDTF, table: Table, examples: Sequence[Example]) -> Tensor:
    """Teach the kind and the category of each labelled rectangle that has them."""
    most = max(len(example.boxes) for example in examples)
    if not (model.namer and most):
        return table.corner_logits.new_zeros(())
    # Each row is a box, a kind, a category and a confidence. Padding has no kind or category.
    rows = [[(0, 0, 0, 0, _IGNORED, _IGNORED, 0.0)] * most for _ in examples]
    for i, example in enumerate(examples):
        for j, (box, f) in enumerate(example.boxes.items()):
            kind = KINDS.index(f.kind) if f.kind else _IGNORED
            category = CATEGORIES.index(f.category) if f.category else _IGNORED
            rows[i][j] = (*box, kind, category, f.confidence)
    packed = torch.tensor(rows, device=table.cells.device)
    labels, confidences = packed[..., :6].long(), packed[..., 6]
    kinds, categories = model.namer(table.words, table.word_counts, labels[..., :4])
    entropy = partial(functional.cross_entropy, ignore_index=_IGNORED, reduction="none")
    of_kinds = entropy(kinds.mT, labels[..., 4])
    of_categories = entropy(categories.mT, labels[..., 5], label_smoothing=_CATEGORY_SMOOTHING)
    return (confidences * (of_kinds + _CATEGORY_WEIGHT * of_categories)).sum()


def _tag_loss(model: BDTF, table: Table, examples: Sequence[Example]) -> Tensor:
    """Teach what aspects and opinions are. It is how an aspect without an opinion counts."""
    target = torch.full((*table.words.shape[:2], 2), _IGNORED)
    for i, example in enumerate(examples):
        if example.tags:
            target[i, 1 : len(example.tags)] = torch.tensor(example.tags[1:])
    logits = model.tagger(table.words).float().view(-1, 3)
    return functional.cross_entropy(
        logits, target.flatten().to(logits.device), ignore_index=_IGNORED, reduction="sum"
    )
