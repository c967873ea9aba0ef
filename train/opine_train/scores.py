"""Scores of the papers' triplets, and the choice of a threshold. `opine eval` gives the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from .data.labels import Finding, Sentence, meet
from .finding_scores import FindingScores, Predictions, score_findings


@dataclass(frozen=True)
class Scores:
    """Percentages."""

    precision: float
    recall: float
    f1: float
    false_alarms: float
    """Of the sentences without a triplet, those that were given one."""


def score(
    gold: Sequence[Sentence], predictions: Predictions, threshold: float
) -> Scores | FindingScores:
    """Score findings where the labels are of findings, and otherwise triplets."""
    of_findings = any(f.kind and not s.semeval for s in gold for f in s.findings)
    return (score_findings if of_findings else score_triplets)(gold, predictions, threshold)


def score_triplets(gold: Sequence[Sentence], predictions: Predictions, threshold: float) -> Scores:
    right = found = wanted = quiet = alarms = 0
    for sentence, findings in zip(gold, predictions, strict=True):
        truth = {t for t in sentence.findings if t.aspect}
        given = {t for t in findings if t.aspect and t.confidence >= threshold}
        right += _overlapping(truth, given) if sentence.loose_opinions else len(truth & given)
        found += len(given)
        wanted += len(truth)
        quiet += not truth
        alarms += bool(given) and not truth
    shares = (right, found), (right, wanted), (2 * right, found + wanted), (alarms, quiet)
    return Scores(*(round(100 * part / max(whole, 1), 2) for part, whole in shares))


def _overlapping(truth: set[Finding], given: set[Finding]) -> int:
    """Count the matches of aspect and sentiment whose opinions overlap, using each label once."""
    left = sorted(truth, key=lambda t: t.phrase)
    for t in sorted(given, key=lambda t: t.phrase):
        alike = (g for g in left if (g.aspect, g.sentiment) == (t.aspect, t.sentiment))
        if match := next((g for g in alike if meet(g.phrase, t.phrase)), None):
            left.remove(match)
    return len(truth) - len(left)


def good_thresholds(*sets: tuple[Sequence[Sentence], Predictions], give: float = 0) -> list[float]:
    """Return the thresholds whose mean F1 over the sets is within give of the best, lowest first.

    F1 is flat near its top, so a little of it buys much recall, or many fewer false alarms. Each
    threshold's is averaged with its neighbours', to steady it.
    """
    f1 = [fmean(score(*each, step / 50).f1 for each in sets) for step in range(50)]
    steady = {step: sum(f1[step - 2 : step + 3]) / 5 for step in range(10, 46)}
    return [step / 50 for step in steady if steady[step] >= max(steady.values()) - give]


def best_threshold(gold: Sequence[Sentence], predictions: Predictions) -> float:
    return max(good_thresholds((gold, predictions)))
