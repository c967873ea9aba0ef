"""Labelled sentences, and their form as opine results."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

SENTIMENTS = ("positive", "neutral", "negative")

Span = tuple[int, int]
"""Code points, end exclusive."""


@dataclass(frozen=True)
class Triplet:
    """An opinion with its sentiment. Without an aspect it is an overall opinion."""

    aspect: Span | None
    opinion: Span
    sentiment: str
    confidence: float = field(default=1.0, compare=False)
    """Below 1 where a model gave the label. Training takes it as a soft target."""

    def moved(self, by: int) -> "Triplet":
        aspect = self.aspect and (self.aspect[0] + by, self.aspect[1] + by)
        return replace(self, aspect=aspect, opinion=(self.opinion[0] + by, self.opinion[1] + by))


@dataclass(frozen=True)
class Sentence:
    text: str
    triplets: tuple[Triplet, ...] = ()
    bare_aspects: tuple[Span, ...] | None = ()
    """Aspects that are named with no opinion, or None if the source does not say."""
    marks_overall: bool = False
    """Whether the source labels overall opinions, so that their absence means something."""
    loose_opinions: bool = False
    """Whether any run of an opinion's words will do for a triplet."""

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


def as_result(sentence: Sentence, review_id: str) -> dict[str, Any]:
    """Write a sentence as opine writes a result, which is what `opine eval` reads."""

    def term(span: Span) -> dict[str, Any]:
        return {"text": sentence.text[span[0] : span[1]], "start": span[0], "end": span[1]}

    triplets, overall = [], []
    for triplet in sentence.triplets:
        opinion = {"opinion": term(triplet.opinion), "sentiment": triplet.sentiment}
        if triplet.aspect is None:
            overall.append(opinion)
        else:
            triplets.append({"aspect": term(triplet.aspect), **opinion})
    labels = {"overall": overall if sentence.marks_overall else None, "triplets": triplets}
    return {
        "id": review_id,
        "text": sentence.text,
        "sentences": [{"start": 0, "end": len(sentence.text), **labels}],
    }


def from_result(result: dict[str, Any]) -> list[Sentence]:
    """Read the sentences of one of opine's results."""

    def span(term: dict[str, int] | None) -> Span | None:
        return (term["start"], term["end"]) if term else None

    return [
        Sentence(
            result["text"][sentence["start"] : sentence["end"]],
            tuple(
                Triplet(
                    span(label.get("aspect")),
                    (label["opinion"]["start"], label["opinion"]["end"]),
                    label["sentiment"],
                    label["confidence"],
                ).moved(-sentence["start"])
                for label in (sentence["triplets"] or []) + (sentence["overall"] or [])
            ),
            bare_aspects=None,
            marks_overall=sentence["overall"] is not None,
        )
        for sentence in result["sentences"]
    ]
