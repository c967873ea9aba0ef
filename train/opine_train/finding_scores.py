"""Scores of findings, as docs/background/model.md defines them.

internal/eval/findings.go is the twin.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .data.labels import Finding, Sentence, shared

Predictions = Sequence[Sequence[Finding]]

_OUTCOMES = ("overall", "loyalty", "other", "")
"""These say how a customer ended up feeling, and not what there is to fix."""

_GROUPS: dict[str, Callable[[Finding], bool]] = {
    "complaints": lambda f: f.sentiment == "negative",
    "praise": lambda f: f.sentiment == "positive",
    "requests": lambda f: f.kind == "request",
    "lukewarm": lambda f: f.sentiment == "neutral" and f.kind != "request",
}


@dataclass(frozen=True)
class FindingScores:
    """Percentages. Each is an F1 unless it says otherwise."""

    complaints_recall: float
    complaints: float
    close_complaints: float
    categories: float
    praise: float
    requests: float
    precision: float
    recall: float
    f1: float
    """This, the precision and the recall are of all findings together."""


@dataclass
class _Counts:
    labelled: int = 0
    found: int = 0
    right: int = 0

    def add(self, labelled: int, found: int, right: int) -> None:
        self.labelled += labelled
        self.found += found
        self.right += right

    @property
    def f1(self) -> float:
        return _percent(2 * self.right, self.labelled + self.found)


def score_findings(
    gold: Sequence[Sentence], predictions: Predictions, threshold: float
) -> FindingScores:
    counts = {name: _Counts() for name in (*_GROUPS, "close", "categories", "all")}
    categories: dict[str, tuple[set[str], set[str]]] = {}
    for sentence, candidates in zip(gold, predictions, strict=True):
        found = [f for f in candidates if f.confidence >= threshold]
        for name, belongs in _GROUPS.items():
            want, got = (list(filter(belongs, each)) for each in (sentence.findings, found))
            shares = list(pair_up(want, got).values())
            counts[name].add(len(want), len(got), len(shares))
            counts["all"].add(len(want), len(got), len(shares))
            if name == "complaints":
                counts["close"].add(len(want), len(got), sum(share > 0.5 for share in shares))
                labelled, named = categories.setdefault(sentence.review, (set(), set()))
                labelled.update(f.category for f in want if f.category not in _OUTCOMES)
                named.update(f.category for f in got if f.category not in _OUTCOMES)
    for labelled, named in categories.values():
        counts["categories"].add(len(labelled), len(named), len(labelled & named))
    complaints, every = counts["complaints"], counts["all"]
    return FindingScores(
        complaints_recall=_percent(complaints.right, complaints.labelled),
        complaints=complaints.f1,
        close_complaints=counts["close"].f1,
        categories=counts["categories"].f1,
        praise=counts["praise"].f1,
        requests=counts["requests"].f1,
        precision=_percent(every.right, every.found),
        recall=_percent(every.right, every.labelled),
        f1=every.f1,
    )


def accepted(gold: Sentence, found: Sequence[Finding]) -> list[bool]:
    """Tell for each finding whether it counts as right."""
    right = [False] * len(found)
    for belongs in _GROUPS.values():
        places = [i for i, f in enumerate(found) if belongs(f)]
        for place in pair_up(list(filter(belongs, gold.findings)), [found[i] for i in places]):
            right[places[place]] = True
    return right


def pair_up(want: Sequence[Finding], got: Sequence[Finding]) -> dict[int, float]:
    """Pair overlapping phrases one to one, closest first.

    Return, by the index of each paired finding of got, how much it shares with its label.
    """
    pairs = [
        (shared(w.phrase, g.phrase), i, j) for i, w in enumerate(want) for j, g in enumerate(got)
    ]
    used: set[int] = set()
    paired: dict[int, float] = {}
    for share, i, j in sorted(pairs, key=lambda pair: -pair[0]):
        if share > 0 and i not in used and j not in paired:
            used.add(i)
            paired[j] = share
    return paired


def _percent(part: int, whole: int) -> float:
    return round(100 * part / max(whole, 1), 2)
