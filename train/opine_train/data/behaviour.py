"""The behaviour suite: model-written sentences of each kind that F1 hides. Never trained on.

behaviour.txt has a "# kind" line before each group. A sentence is followed by " | " and what it
must give, or by nothing. That is aspects, or "*" for any, each with a sign: + for praise, - for a
complaint, ? for a request, and ~ for either a complaint or a request.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from .labels import SENTIMENTS, Finding, Sentence

_SIGNS = dict(zip(SENTIMENTS, "+=-", strict=True))


@dataclass(frozen=True)
class Case:
    kind: str
    text: str
    expected: frozenset[str]

    def passes(self, found: Sequence[Finding]) -> bool:
        """Tell whether found has just the expected signs on the expected aspects.

        An aspect may be found with more words around it. A case that names its aspects, or expects
        nothing, ignores the findings without one.
        """

        def sign(f: Finding) -> str:
            own = "?" if f.kind == "request" else _SIGNS[f.sentiment]
            return "~" if own in "?-" and any(e.endswith("~") for e in self.expected) else own

        if any(wanted.startswith("*") for wanted in self.expected):
            return {"*" + sign(f) for f in found} == self.expected

        def name(aspect: str) -> str:
            return next((e[:-1] for e in sorted(self.expected) if e[:-1] in aspect), aspect)

        said = {name(self.text[slice(*f.aspect)].lower()) + sign(f) for f in found if f.aspect}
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
    predict: Callable[[Sequence[str], float], Sequence[Sequence[Finding]]], threshold: float
) -> dict[str, float]:
    """Return the percentage of each kind that a model gets right."""
    passed: dict[str, list[bool]] = {}
    for case, found in zip(cases(), predict([c.text for c in cases()], threshold), strict=True):
        passed.setdefault(case.kind, []).append(case.passes(found))
    return {kind: round(100 * sum(each) / len(each), 1) for kind, each in passed.items()}
