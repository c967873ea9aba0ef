"""Chooses among rectangles that say the same thing. infer/rivals.go is the twin."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..data.labels import Finding, meet, shared

_OVERALL_RANK = 0.5
"""What an overall opinion's confidence counts beside a triplet's, which has more to get right."""

_WITH_AND_WITHOUT_ASPECT = 0.3
"""How far a finding with an aspect agrees with one without, on the same phrase."""


def rivals(a: Finding, b: Finding) -> bool:
    """A phrase is about no aspect or about some, and about each of those only once."""
    return meet(a.phrase, b.phrase) and (not (a.aspect and b.aspect) or meet(a.aspect, b.aspect))


def _agreement(a: Finding, b: Finding) -> float:
    """Return 1 for the same spans, 0 for no rivals, and otherwise how much they share."""
    if a.aspect and b.aspect:
        return shared(a.phrase, b.phrase) * shared(a.aspect, b.aspect)
    return shared(a.phrase, b.phrase) * (1 if a.aspect == b.aspect else _WITH_AND_WITHOUT_ASPECT)


def surest(findings: Iterable[Finding], overlapping: bool = False) -> list[Finding]:
    """Keep the surest of rivals, or with overlapping only of those that coincide."""

    def coincide(a: Finding, b: Finding) -> bool:
        return (a.aspect, a.phrase) == (b.aspect, b.phrase)

    excludes = coincide if overlapping else rivals
    kept: list[Finding] = []
    for finding in sorted(
        findings, key=lambda f: -f.confidence * (1 if f.aspect else _OVERALL_RANK)
    ):
        if not any(excludes(finding, other) for other in kept):
            kept.append(finding)
    return kept


@dataclass(frozen=True)
class Pooling:
    """Makes one finding of rivals, as sure as all of them together.

    A long phrase can be cut in several ways, and the network splits its confidence among them. A
    reader would accept any. The two numbers turn the sum into the chance of that.
    """

    slope: float = 1.0
    intercept: float = 0.0

    def pool(self, candidates: list[Finding]) -> list[Finding]:
        def support(f: Finding) -> float:
            return sum(other.confidence * _agreement(f, other) for other in candidates)

        pooled = []
        left = sorted(candidates, key=lambda f: -support(f))
        while left:
            best = left[0]
            votes: Counter[str] = Counter()
            for other in left:
                if rivals(best, other) and other.sentiment == best.sentiment:
                    votes[other.category] += other.confidence  # type: ignore[assignment]
            chance = 1 / (1 + math.exp(-self.intercept) * votes.total() ** -self.slope)
            pooled.append(replace(best, confidence=chance, category=votes.most_common(1)[0][0]))
            left = [other for other in left if not rivals(best, other)]
        return pooled
