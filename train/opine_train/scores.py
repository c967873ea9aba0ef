"""Scores of triplets, and the choice of a threshold. `opine eval` gives the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from .data.labels import Sentence, Triplet, meet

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
        right += _overlapping(truth, given) if sentence.loose_opinions else len(truth & given)
        found += len(given)
        wanted += len(truth)
        quiet += not truth
        alarms += bool(given) and not truth
    shares = (right, found), (right, wanted), (2 * right, found + wanted), (alarms, quiet)
    return Scores(*(round(100 * part / max(whole, 1), 2) for part, whole in shares))


def _overlapping(truth: set[Triplet], given: set[Triplet]) -> int:
    """Count the matches of aspect and sentiment whose opinions overlap, using each label once."""
    left = sorted(truth, key=lambda t: t.opinion)
    for t in sorted(given, key=lambda t: t.opinion):
        alike = (g for g in left if (g.aspect, g.sentiment) == (t.aspect, t.sentiment))
        if match := next((g for g in alike if meet(g.opinion, t.opinion)), None):
            left.remove(match)
    return len(truth) - len(left)


def best_threshold(*sets: tuple[Sequence[Sentence], Predictions], give: float = 0) -> float:
    """Return the highest threshold whose mean F1 over the sets is within give of the best.

    F1 is flat near its top, so a little of it buys many fewer false alarms. Each threshold's is
    averaged with its neighbours', to steady it.
    """
    f1 = [fmean(score(*each, step / 50).f1 for each in sets) for step in range(50)]
    steady = {step: sum(f1[step - 2 : step + 3]) / 5 for step in range(10, 46)}
    return max(step for step in steady if steady[step] >= max(steady.values()) - give) / 50
