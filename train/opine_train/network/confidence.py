"""Calibrates confidence, so that of the findings at 0.8 about 80% are right."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional

from ..data.labels import Finding, Sentence, meet
from ..finding_scores import accepted
from .encoding import Encoder
from .model import BDTF, INVALID, UNCALIBRATED
from .predict import FLOOR, Predictor
from .rivals import Pooling, surest

_ENOUGH = 100
"""With fewer right findings of a sort than this, its calibration stays as it is."""


def calibrate(model: BDTF, encoder: Encoder, sets: Iterable[Sequence[Sentence]]) -> None:
    """Fit a logistic regression on each rectangle's evidence, with an aspect and without.

    A model of findings adds rivals up, so each rectangle gets its chance of being exactly right.
    A model of opinions keeps the surest rival, and is fitted again on those that a user sees.
    There an overall opinion is right if it overlaps: the sources disagree on how long one is.
    """
    weigh, gold, found = Predictor(model.weigh, encoder), list[Sentence](), []
    for dev in sets:
        texts, semeval = [s.text for s in dev], any(s.semeval for s in dev)
        found += [(len(gold) + i, f, row) for i, f, row in weigh.rectangles(texts, 0, semeval)]
        gold += dev
    if not found:
        return
    exact = model.namer is not None
    evidence = torch.tensor([values[INVALID + 1 :] for _, _, values in found])
    right = torch.tensor([_is_right(f, gold[i], exact) for i, f, _ in found]).float()
    overall = torch.tensor([int(f.aspect is None) for _, f, _ in found])
    judged = torch.tensor(
        [not gold[i].loose_opinions if f.aspect else gold[i].marks_overall for i, f, _ in found]
    )

    def fit(among: Tensor, is_overall: int) -> None:
        rows = among & judged & (overall == is_overall)
        if right[rows].sum() >= _ENOUGH:
            model.calibration[is_overall] = _regression(evidence[rows], right[rows], UNCALIBRATED)

    fit(judged, 0)
    if exact:
        fit(judged, 1)
        return
    confidences = (evidence * model.calibration[overall]).sum(1).sigmoid().tolist()
    rows: list[dict[Finding, int]] = [{} for _ in gold]
    for row, (i, finding, _) in enumerate(found):
        if confidences[row] > FLOOR / 2:
            rows[i][replace(finding, confidence=confidences[row])] = row
    survivors = torch.zeros_like(judged)
    survivors[[each[finding] for each in rows for finding in surest(each)]] = True
    fit(survivors, 0)
    fit(survivors, 1)


def fit_pooling(predictor: Predictor, gold: Sequence[Sentence]) -> Pooling:
    """Fit the chance that a reader accepts a pooled finding: that it overlaps a label like it."""
    found = replace(predictor, pooling=Pooling()).answer(gold)
    right = torch.tensor(
        [ok for s, each in zip(gold, found, strict=True) for ok in accepted(s, each)]
    )
    if right.sum() < _ENOUGH:
        return predictor.pooling or Pooling()
    odds = torch.tensor([f.confidence for each in found for f in each]).logit()
    evidence = torch.stack((odds, torch.ones_like(odds)), 1)
    slope, intercept = _regression(evidence, right.float(), (1.0, 0.0)).tolist()
    return Pooling(round(slope, 4), round(intercept, 4))


def _is_right(found: Finding, gold: Sentence, exact: bool) -> bool:
    if found.aspect or exact:
        return found in gold.findings
    return any(
        f.aspect is None and f.sentiment == found.sentiment and meet(f.phrase, found.phrase)
        for f in gold.findings
    )


def _regression(evidence: Tensor, right: Tensor, unchanged: Sequence[float]) -> Tensor:
    """Newton's method, with a light pull towards the weights that change nothing."""
    x, prior = evidence.double(), torch.tensor(unchanged).double()
    weights = torch.zeros_like(prior)
    for _ in range(30):
        p = functional.sigmoid(x @ weights)
        gradient = x.T @ (p - right) + (weights - prior)
        curvature = (x.T * (p * (1 - p))) @ x + torch.eye(len(prior))
        weights -= torch.linalg.solve(curvature, gradient)
    return weights.float().round(decimals=4)
