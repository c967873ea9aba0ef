"""Labelled sentences, and their form as opine results."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

SENTIMENTS = ("positive", "neutral", "negative")
KINDS = ("opinion", "fact", "request")
CATEGORIES = tuple(
    """staff support waiting communication delivery wrong-order packaging choice booking refunds
    price billing honesty privacy policies quality faults speed effectiveness ease-of-use features
    looks size comfort battery connectivity sound picture account ads updates content food
    cleanliness noise location atmosphere facilities safety loyalty overall other""".split()
)
"""docs/reference/findings.md says what each covers."""

Span = tuple[int, int]
"""Code points, end exclusive."""


@dataclass(frozen=True)
class Finding:
    """One thing that a customer praises, complains about or asks for.

    Two findings are equal if their spans and sentiments are, as the papers compare triplets.
    """

    aspect: Span | None
    phrase: Span
    sentiment: str
    confidence: float = field(default=1.0, compare=False)
    """Below 1 where a model gave the label. Training takes it as a soft target."""
    kind: str = field(default="", compare=False)
    """Empty where the label does not say, as is the category."""
    category: str = field(default="", compare=False)

    def moved(self, by: int) -> "Finding":
        aspect = self.aspect and (self.aspect[0] + by, self.aspect[1] + by)
        return replace(self, aspect=aspect, phrase=(self.phrase[0] + by, self.phrase[1] + by))


@dataclass(frozen=True)
class Sentence:
    text: str
    findings: tuple[Finding, ...] = ()
    bare_aspects: tuple[Span, ...] | None = ()
    """Aspects that are named with no opinion, or None if the source does not say."""
    marks_overall: bool = False
    """Whether the source labels findings without an aspect, so that their absence is a label."""
    loose_opinions: bool = False
    """Whether any run of an opinion's words will do for a triplet."""
    semeval: bool = False
    """Whether it is labelled as SemEval would, which leaves out facts and requests."""
    review: str = ""
    """What the sentences of one review share, where that is known."""
    language: str = "en"

    def wording(self, finding: Finding) -> str:
        """Return a finding's aspect and phrase in the order written. schemas has the twin."""
        first, second = sorted((finding.aspect or finding.phrase, finding.phrase))
        if second[0] <= first[1]:
            return self.text[first[0] : max(first[1], second[1])]
        return f"{self.text[slice(*first)]} {self.text[slice(*second)]}"

    @property
    def key(self) -> str:
        """What two spellings of one sentence share: its lower-cased letters and digits."""
        return "".join(filter(str.isalnum, self.text.lower()))


def unseen(sentences: Iterable[Sentence], held_out: Iterable[Sentence] = ()) -> list[Sentence]:
    """Drop repeats, and whatever is in held_out."""
    seen = {sentence.key for sentence in held_out}
    kept = []
    for sentence in sentences:
        if (key := sentence.key) not in seen:
            seen.add(key)
            kept.append(sentence)
    return kept


def meet(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def shared(a: Span, b: Span) -> float:
    """Return the share of their joint length that two spans have in common."""
    return max(0, min(a[1], b[1]) - max(a[0], b[0])) / (max(a[1], b[1]) - min(a[0], b[0]))


def as_result(sentences: Iterable[Sentence], review_id: str) -> dict[str, Any]:
    """Write a review as opine writes a result, which is what `opine eval` reads."""
    text, written = "", []

    def term(span: Span) -> dict[str, Any]:
        return {"text": text[span[0] : span[1]], "start": span[0], "end": span[1]}

    for sentence in sentences:
        start = len(text)
        text += sentence.text + "\n"
        triplets, overall = [], []
        for finding in (f.moved(start) for f in sentence.findings):
            label = {"opinion": term(finding.phrase), "sentiment": finding.sentiment}
            if finding.kind:
                label |= {"kind": finding.kind, "category": finding.category}
            if finding.aspect:
                triplets.append({"aspect": term(finding.aspect), **label})
            else:
                overall.append(label)
        labels = {"overall": overall if sentence.marks_overall else None, "triplets": triplets}
        written.append({"start": start, "end": len(text) - 1, **labels})
    return {"id": review_id, "text": text[:-1], "sentences": written}


def from_result(result: dict[str, Any]) -> list[Sentence]:
    """Read the sentences of one of opine's results."""

    def finding(label: dict[str, Any]) -> Finding:
        aspect, phrase = label.get("aspect"), label["opinion"]
        return Finding(
            (aspect["start"], aspect["end"]) if aspect else None,
            (phrase["start"], phrase["end"]),
            label["sentiment"],
            label["confidence"],
            label["kind"],
            label["category"],
        )

    return [
        Sentence(
            result["text"][sentence["start"] : sentence["end"]],
            tuple(
                finding(label).moved(-sentence["start"])
                for label in (sentence["triplets"] or []) + (sentence["overall"] or [])
            ),
            bare_aspects=None,
            marks_overall=sentence["overall"] is not None,
            review=result["id"],
        )
        for sentence in result["sentences"]
    ]
