"""Exact-match scores of triplets, and the choice of a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

from .labels import Sentence
from .predict import Candidate

Predictions = Sequence[Sequence[Candidate]]


@dataclass(frozen=True)
class Scores:
    """Percentages."""

    precision: float
    recall: float
    f1: float


def score(gold: Sequence[Sentence], predictions: Predictions, threshold: float) -> Scores:
    right = found = wanted = 0
    for sentence, candidates in zip(gold, predictions, strict=True):
        truth = {t for t in sentence.triplets if t.aspect}
        given = {c.triplet for c in candidates if c.triplet.aspect and c.confidence >= threshold}
        right += len(truth & given)
        found += len(given)
        wanted += len(truth)
    shares = right / max(found, 1), right / max(wanted, 1), 2 * right / max(found + wanted, 1)
    return Scores(*(round(100 * share, 2) for share in shares))


def best_threshold(gold: Sequence[Sentence], predictions: Predictions) -> float:
    """Return the threshold with the best F1, averaged with its neighbours' to steady it."""

    def steady_f1(step: int) -> float:
        return sum(score(gold, predictions, near / 20).f1 for near in (step - 1, step, step + 1))

    return max(range(4, 19), key=steady_f1) / 20
