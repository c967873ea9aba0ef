"""Checks that an adapted model is no worse on the labels, or on plain sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from .bundles.bundle import Bundle
from .data.behaviour import pass_rates
from .data.labels import Sentence
from .finding_scores import FindingScores
from .scores import score

_GUARDED_KINDS = ("basic", "no opinion", "two-word complaints")
_GUARDED_FINDINGS = ("plain complaints", "requests")
"""Also guarded in a model of findings. Labels of opinions alone teach it to overlook these."""
_GUARD_POINTS = 10
"""How far the pass rate of a guarded kind may fall."""
_BASIC_POINTS = 5
"""Basic sentences are such as "The food was great", so only one of the twenty may be lost."""


@dataclass(frozen=True)
class Measures:
    """Percentages, by their titles."""

    held_out: dict[str, float]
    passed: dict[str, float]

    @property
    def score(self) -> float:
        """The mean of the F1 of the findings and, if the labels have them, of their categories."""
        return fmean(value for title, value in self.held_out.items() if "F1" in title)


def measure(bundle: Bundle, held_out: Sequence[Sentence]) -> Measures:
    served, threshold = bundle.predictor(), bundle.manifest["threshold"]
    scores = score(held_out, served.answer(held_out, threshold), threshold)
    figures = {"precision": scores.precision, "recall": scores.recall, "F1": scores.f1}
    named = any(f.category for s in held_out for f in s.findings)
    if isinstance(scores, FindingScores) and named:
        figures["categories F1"] = scores.categories
    rates = pass_rates(served, threshold)
    guarded = _GUARDED_KINDS + (_GUARDED_FINDINGS if bundle.finds_facts else ())
    return Measures(figures, {kind: rates[kind] for kind in guarded})


def compare(old: Measures, new: Measures) -> list[str]:
    """Print both, and return what the new model does worse."""
    print(f"{'':28}{'BEFORE':>8}{'AFTER':>8}")
    for lead, before, after in (
        ("held-out", old.held_out, new.held_out),
        ("passed:", old.passed, new.passed),
    ):
        for title, was in before.items():
            print(f"{f'{lead} {title}':28}{was:8.1f}{after[title]:8.1f}")
    faults = ["scores lower on the held-out sentences"] if new.score < old.score else []
    return faults + [
        f"fails more {kind!r} sentences"
        for kind, was in old.passed.items()
        if new.passed[kind] < was - (_BASIC_POINTS if kind == "basic" else _GUARD_POINTS)
    ]
