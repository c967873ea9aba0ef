"""Labelled sentences, and their form as opine results."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Sentence:
    text: str
    triplets: tuple[Triplet, ...] = ()
    bare_aspects: tuple[Span, ...] = ()
    """Aspects that are named with no opinion."""
    marks_overall: bool = False
    """Whether the source labels overall opinions, so that their absence means something."""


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
    return {
        "id": review_id,
        "text": sentence.text,
        "sentences": [
            {"start": 0, "end": len(sentence.text), "overall": overall, "triplets": triplets}
        ],
    }
