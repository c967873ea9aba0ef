"""Makes fragments such as "Rude staff" from labelled pairs.

Nearly all short labelled sentences are praise, so without these the model calls short
complaints praise too. Titles and lists are written this way.
"""

import random
from collections.abc import Iterable, Sequence

import regex

from .complaints import make_doubt, make_wish
from .labels import Finding, Sentence

_COPULA = regex.compile(r" (is|are|was|were) ((very|so|really|too|a bit|a little|quite) )?")
_ARTICLE = regex.compile(r"(^|\b(a|an|the|very|and|with) )$", regex.IGNORECASE)
_PLAIN = regex.compile(r"[a-z]+([ -][a-z]+)?")

Pair = tuple[str, str, str]
"""Aspect, opinion and sentiment."""


def make_fragments(
    sentences: Iterable[Sentence], count: int, rng: random.Random, with_wishes: bool = True
) -> list[Sentence]:
    """Return some wishes and doubts, then count fragments, whose opinions are half negative."""
    pairs = sorted({pair for sentence in sentences for pair in _describing_pairs(sentence)})
    pools = [[p for p in pairs if p[2] == sentiment] for sentiment in ("positive", "negative")]
    if not all(pools):
        return []
    wishes = [make_wish(rng.choice(pairs)[0], rng) for _ in range(count // 5 if with_wishes else 0)]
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
    for finding in sentence.findings:
        if finding.aspect is None:
            continue
        (a0, a1), (o0, o1) = finding.aspect, finding.phrase
        aspect, opinion = text[a0:a1].lower(), text[o0:o1].lower()
        before = text[o1:a0] == " " and _ARTICLE.search(text[:o0]) and " " not in opinion
        after = _COPULA.fullmatch(text[a1:o0])
        if (before or after) and _PLAIN.fullmatch(aspect) and _PLAIN.fullmatch(opinion):
            yield aspect, opinion, finding.sentiment


def _fragment(pairs: Sequence[Pair], rng: random.Random) -> Sentence:
    text = ""
    findings = []
    for aspect, opinion, sentiment in pairs:
        text += ", " if text else ""
        at = len(text)
        if " " in opinion or rng.random() < 0.15:
            text += f"{aspect} {opinion}"
            spans = (at, at + len(aspect)), (len(text) - len(opinion), len(text))
        else:
            text += f"{opinion} {aspect}"
            spans = (len(text) - len(aspect), len(text)), (at, at + len(opinion))
        findings.append(Finding(*spans, sentiment))
    text = text.capitalize() + rng.choice(("", "", ".", ".", "!"))
    return Sentence(text, tuple(findings), marks_overall=True)
