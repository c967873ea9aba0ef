"""The behaviour suite: model-written sentences of each kind that F1 hides. Never trained on.

behaviour.txt has a "# kind" line before each group. A sentence is followed by " | " and what it
must give: each aspect with +, - or = (neutral), "*" for an overall opinion, or nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from .labels import SENTIMENTS, Sentence, Triplet

_SIGNS = dict(zip(SENTIMENTS, "+=-", strict=True))


@dataclass(frozen=True)
class Case:
    kind: str
    text: str
    expected: frozenset[str]

    def passes(self, found: Sequence[Triplet], threshold: float) -> bool:
        """Tell whether found has just the expected sentiments on the expected aspects.

        An aspect may be found with more words around it. A case that expects an overall opinion
        takes any opinions that all have its sentiment. Other cases ignore overall opinions.
        """
        sure = [t for t in found if t.confidence >= threshold]
        if any(wanted.startswith("*") for wanted in self.expected):
            return {"*" + _SIGNS[t.sentiment] for t in sure} == self.expected

        def name(aspect: str) -> str:
            return next((e[:-1] for e in sorted(self.expected) if e[:-1] in aspect), aspect)

        said = {
            name(self.text[slice(*t.aspect)].lower()) + _SIGNS[t.sentiment]
            for t in sure
            if t.aspect
        }
        return said == self.expected


def cases() -> list[Case]:
    found, kind = [], ""
    for line in files(__package__).joinpath("behaviour.txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            kind = line[2:]
        elif line:
            text, expected = line.split(" |")
            found.append(Case(kind, text, frozenset(expected.split())))
    return found


def behaviour_sentences() -> list[Sentence]:
    return [Sentence(case.text) for case in cases()]


def pass_rates(
    predict: Callable[[Sequence[Sentence]], Sequence[Sequence[Triplet]]], threshold: float
) -> dict[str, float]:
    """Return the percentage of each kind that a model gets right."""
    passed: dict[str, list[bool]] = {}
    for case, found in zip(cases(), predict(behaviour_sentences()), strict=True):
        passed.setdefault(case.kind, []).append(case.passes(found, threshold))
    return {kind: round(100 * sum(each) / len(each), 1) for kind, each in passed.items()}
