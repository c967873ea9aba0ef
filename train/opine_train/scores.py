"""Exact-match scores of triplets, and the choice of a threshold. `opine eval` gives the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from .data.labels import Sentence, Triplet

Predictions = Sequence[Sequence[Triplet]]


@dataclass(frozen=True)
class Scores:
    """Percentages."""

    precision: float
    recall: float
    f1: float
    false_alarms: float
    """Of the sentences without a triplet, those that were given one."""


def score(gold: Sequence[Sentence], predictions: Predictions, threshold: float) -> Scores:
    right = found = wanted = quiet = alarms = 0
    for sentence, triplets in zip(gold, predictions, strict=True):
        truth = {t for t in sentence.triplets if t.aspect}
        given = {t for t in triplets if t.aspect and t.confidence >= threshold}
        right += len(truth & given)
        found += len(given)
        wanted += len(truth)
        quiet += not truth
        alarms += bool(given) and not truth
    shares = (right, found), (right, wanted), (2 * right, found + wanted), (alarms, quiet)
    return Scores(*(round(100 * part / max(whole, 1), 2) for part, whole in shares))


def best_threshold(gold: Sequence[Sentence], predictions: Predictions, give: float = 0) -> float:
    """Return the highest threshold whose F1 is within give of the best.

    F1 is flat near its top, so a little of it buys many fewer false alarms. Each threshold's is
    averaged with its neighbours', to steady it.
    """
    f1 = [score(gold, predictions, step / 50).f1 for step in range(50)]
    steady = {step: sum(f1[step - 2 : step + 3]) / 5 for step in range(10, 46)}
    return max(step for step in steady if steady[step] >= max(steady.values()) - give) / 50
