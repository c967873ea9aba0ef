"""Calibrates confidence, so that of the triplets at 0.8 about 80% are right."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional

from ..data.labels import Sentence, Triplet, meet
from .encoding import Encoder
from .model import BDTF, INVALID, UNCALIBRATED
from .predict import FLOOR, rectangles, surest

_ENOUGH = 100
"""With fewer labels of a kind than this, its calibration stays as it is."""


def calibrate(model: BDTF, encoder: Encoder, gold: Sequence[Sentence]) -> None:
    """Fit a logistic regression on each rectangle's evidence, for triplets and overall opinions.

    A triplet is right if it matches exactly, and an overall opinion if it overlaps: the sources
    disagree on how long one is. The first fit ranks all rectangles, and the second sees only those
    that survive their rivals, as a user does.
    """
    found = list(rectangles(model.weigh, encoder, [s.text for s in gold], "cpu", 0))
    if not found:
        return
    evidence = torch.tensor([values[INVALID + 1 :] for _, _, values in found])
    right = torch.tensor([_is_right(triplet, gold[i]) for i, triplet, _ in found]).float()
    kinds = torch.tensor([int(triplet.aspect is None) for _, triplet, _ in found])
    judged = torch.tensor(
        [not gold[i].loose_opinions if t.aspect else gold[i].marks_overall for i, t, _ in found]
    )

    def fit(among: Tensor, kind: int) -> None:
        rows = among & judged & (kinds == kind)
        if right[rows].sum() >= _ENOUGH:
            model.calibration[kind] = _regression(evidence[rows], right[rows])

    fit(judged, 0)
    confidences = (evidence * model.calibration[kinds]).sum(1).sigmoid().tolist()
    rows: list[dict[Triplet, int]] = [{} for _ in gold]
    for row, (i, triplet, _) in enumerate(found):
        if confidences[row] > FLOOR / 2:
            rows[i][replace(triplet, confidence=confidences[row])] = row
    survivors = torch.zeros_like(judged)
    survivors[[each[triplet] for each in rows for triplet in surest(each)]] = True
    fit(survivors, 0)
    fit(survivors, 1)


def _is_right(found: Triplet, gold: Sentence) -> bool:
    if found.aspect:
        return found in gold.triplets
    return any(
        t.aspect is None and t.sentiment == found.sentiment and meet(t.opinion, found.opinion)
        for t in gold.triplets
    )


def _regression(evidence: Tensor, right: Tensor) -> Tensor:
    """Newton's method, with a light pull towards no calibration."""
    x, prior = evidence.double(), torch.tensor(UNCALIBRATED).double()
    weights = torch.zeros_like(prior)
    for _ in range(30):
        p = functional.sigmoid(x @ weights)
        gradient = x.T @ (p - right) + (weights - prior)
        curvature = (x.T * (p * (1 - p))) @ x + torch.eye(len(prior))
        weights -= torch.linalg.solve(curvature, gradient)
    return weights.float().round(decimals=4)
