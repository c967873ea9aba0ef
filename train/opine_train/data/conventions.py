"""Brings other sources' labels close to SemEval's, which are the ones that get served."""

from collections.abc import Iterable
from dataclasses import replace

import regex

from .labels import Finding, Sentence

_PRONOUN = regex.compile(r"it|they|them|this|these|that|those|(this |these )?ones?|he|she|him|her")
_LEAD_INS = """a little bit very so really too highly super extremely definitely much just
    absolutely quite most pretty truly totally especially simply thoroughly exceptionally
    incredibly fairly completely particularly somewhat such overly slightly rather
    i we am is are was were""".split()
_LEAD_IN = regex.compile(r"(\L<words> )*", regex.IGNORECASE, words=_LEAD_INS)
_SENTENCE_GAP = regex.compile(r"(?<=[.!?]) ")
_SHORT_OPINION_WORDS = 3


def trimmed(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Take leading intensifiers off opinions, and make an opinion on a pronoun an overall one."""

    def trim(text: str, finding: Finding) -> Finding:
        start, end = finding.phrase
        lead_in = _LEAD_IN.match(text, start, end)
        pronoun = finding.aspect and _PRONOUN.fullmatch(text[slice(*finding.aspect)].lower())
        aspect = None if pronoun else finding.aspect
        return Finding(aspect, (lead_in.end() if lead_in else start, end), finding.sentiment)

    return [
        replace(s, findings=tuple(dict.fromkeys(trim(s.text, t) for t in s.findings)))
        for s in sentences
    ]


def in_sentences(reviews: Iterable[Sentence]) -> list[Sentence]:
    """Split labelled reviews. A sentence goes on for as long as one of its triplets does."""
    sentences = []
    for review in reviews:
        reach = [t.phrase + (t.aspect or ()) for t in review.findings]
        gaps = [gap.start() for gap in _SENTENCE_GAP.finditer(review.text)]
        ends = [gap for gap in gaps if not any(min(r) < gap < max(r) for r in reach)]
        start = 0
        for end in [*ends, len(review.text)]:
            inside = (t.moved(-start) for t in review.findings if start <= t.phrase[0] < end)
            sentences.append(replace(review, text=review.text[start:end], findings=tuple(inside)))
            start = end + 1
    return sentences


def has_short_opinions(sentence: Sentence) -> bool:
    """Tell whether every opinion on an aspect is as short as SemEval's, and no verb phrase."""
    opinions = (sentence.text[slice(*t.phrase)] for t in sentence.findings if t.aspect)
    return all(len(opinion.split()) <= _SHORT_OPINION_WORDS for opinion in opinions)


def marked(sentence: Sentence) -> Sentence:
    """Mark a sentence whose labels disagree with SemEval's.

    Served text never has the mark, so the model learns the domain from such a sentence without
    taking on its convention.
    """
    return replace(sentence, text=sentence.text + " \u00b6")
