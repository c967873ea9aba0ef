"""Makes fragments such as "Rude staff" from labelled pairs.

Nearly all short labelled sentences are praise, so without these the model calls short
complaints praise too. Titles and lists are written this way.
"""

import random
from collections.abc import Iterable, Sequence

import regex

from .complaints import make_doubt, make_wish
from .labels import Sentence, Triplet

_COPULA = regex.compile(r" (is|are|was|were) ((very|so|really|too|a bit|a little|quite) )?")
_ARTICLE = regex.compile(r"(^|\b(a|an|the|very|and|with) )$", regex.IGNORECASE)
_PLAIN = regex.compile(r"[a-z]+([ -][a-z]+)?")

Pair = tuple[str, str, str]
"""Aspect, opinion and sentiment."""


def make_fragments(sentences: Iterable[Sentence], count: int, rng: random.Random) -> list[Sentence]:
    """Return some wishes and doubts, then count fragments, whose opinions are half negative."""
    pairs = sorted({pair for sentence in sentences for pair in _describing_pairs(sentence)})
    pools = [[p for p in pairs if p[2] == sentiment] for sentiment in ("positive", "negative")]
    if not all(pools):
        return []
    wishes = [make_wish(rng.choice(pairs)[0], rng) for _ in range(count // 5)]
    doubts = [
        make_doubt(aspect, rng.choice(pools[0])[1], blame, rng)
        for aspect, blame, _ in rng.choices(pools[1], k=count // 20)
    ]
    return (
        wishes
        + doubts
        + [
            _fragment(
                [rng.choice(rng.choice(pools)) for _ in range(rng.choice((1, 1, 1, 2, 3)))], rng
            )
            for _ in range(count)
        ]
    )


def _describing_pairs(sentence: Sentence) -> Iterable[Pair]:
    """Yield the pairs whose opinion stands where an adjective would."""
    text = sentence.text
    for triplet in sentence.triplets:
        if triplet.aspect is None:
            continue
        (a0, a1), (o0, o1) = triplet.aspect, triplet.opinion
        aspect, opinion = text[a0:a1].lower(), text[o0:o1].lower()
        before = text[o1:a0] == " " and _ARTICLE.search(text[:o0]) and " " not in opinion
        after = _COPULA.fullmatch(text[a1:o0])
        if (before or after) and _PLAIN.fullmatch(aspect) and _PLAIN.fullmatch(opinion):
            yield aspect, opinion, triplet.sentiment


def _fragment(pairs: Sequence[Pair], rng: random.Random) -> Sentence:
    text = ""
    triplets = []
    for aspect, opinion, sentiment in pairs:
        text += ", " if text else ""
        at = len(text)
        if " " in opinion or rng.random() < 0.15:
            text += f"{aspect} {opinion}"
            spans = (at, at + len(aspect)), (len(text) - len(opinion), len(text))
        else:
            text += f"{opinion} {aspect}"
            spans = (len(text) - len(aspect), len(text)), (at, at + len(opinion))
        triplets.append(Triplet(*spans, sentiment))
    text = text.capitalize() + rng.choice(("", "", ".", ".", "!"))
    return Sentence(text, tuple(triplets), marks_overall=True)
