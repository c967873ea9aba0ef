"""Readers for the public labelled data."""

import ast
import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .labels import Sentence, Span, Triplet
from .spelling import respell

ASOTE_SETS = ("14res", "14lap", "15res", "16res")
MEMD_DOMAINS = ("books", "clothing", "hotel")
MEMD_SEMEVAL_DOMAINS = ("laptop", "restaurant")
DMASTE_DOMAINS = ("beauty", "electronics", "fashion", "home")

_Label = tuple[Span | None, Span | None, str]
"""Aspect and opinion in tokens, end exclusive, and the sentiment as the data spells it."""

_SENTIMENT = {"POS": "positive", "NEU": "neutral", "NEG": "negative"}
_PRONOUNS = frozenset(
    "it|they|them|this|these|that|those|this one|these ones|one|ones|he|she|him|her".split("|")
)
_INTENSIFIERS = frozenset(
    """a little bit very so really too highly super extremely definitely much just absolutely
    quite most pretty truly totally especially simply thoroughly exceptionally incredibly fairly
    completely particularly somewhat such overly slightly rather""".split()
)


def read_asote(path: Path) -> list[Sentence]:
    """Read one file of the entire-space SemEval data."""
    sentences = []
    for line in path.read_text(encoding="utf-8").splitlines():
        tokens, labels = line.split("#### #### ####")
        text, spans = respell(tokens.split())
        triplets, bare = [], []
        for aspect, opinion, sentiment in ast.literal_eval(labels):
            aspect_span = (spans[aspect[0]][0], spans[aspect[-1]][1])
            if opinion == [-1]:
                bare.append(aspect_span)
            else:
                opinion_span = (spans[opinion[0]][0], spans[opinion[-1]][1])
                triplets.append(Triplet(aspect_span, opinion_span, _SENTIMENT[sentiment]))
        sentences.append(Sentence(text, tuple(dict.fromkeys(triplets)), tuple(bare)))
    return sentences


def read_memd(path: Path) -> list[Sentence]:
    """Read one MEMD file, in SemEval's convention.

    Opinions lose their leading intensifiers, and an opinion on a pronoun becomes an overall one.
    """
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [_memd_sentence(row) for row in json.load(file)]


def _memd_sentence(row: dict[str, Any]) -> Sentence:
    def tokens(term: dict[str, int]) -> Span | None:
        return (term["from"], term["to"]) if term["from"] >= 0 else None

    labels = [
        (tokens(q["aspect"]), tokens(q["opinion"]), q["sentiment"]) for q in row["quadruples"]
    ]
    return _in_semeval_convention(row["raw_words"].split(), labels)


def read_dmaste(path: Path) -> list[Sentence]:
    """Read one DMASTE file as sentences, with spans trimmed as MEMD's are.

    It labels whole reviews. A sentence goes on for as long as one of its triplets does.
    """
    sentences = []
    for line in path.read_text(encoding="utf-8").splitlines():
        words, spelt, _ = line.rsplit("####", 2)
        tokens, labels = words.split(), ast.literal_eval(spelt)
        reach = [[i for i in aspect + opinion if i >= 0] for aspect, opinion, _ in labels]
        first = 0
        for end in range(1, len(tokens) + 1):
            if end < len(tokens) and (
                tokens[end - 1].strip(".!?")
                or not tokens[end].strip(".!?")
                or any(min(r) < end <= max(r) for r in reach)
            ):
                continue
            inside: list[_Label] = [
                (
                    (aspect[0] - first, aspect[-1] + 1 - first) if aspect[0] >= 0 else None,
                    (opinion[0] - first, opinion[-1] + 1 - first),
                    sentiment,
                )
                for aspect, opinion, sentiment in labels
                if first <= opinion[0] < end
            ]
            sentences.append(_in_semeval_convention(tokens[first:end], inside))
            first = end
    return sentences


def _in_semeval_convention(tokens: list[str], labels: Iterable[_Label]) -> Sentence:
    text, spans = respell(tokens)
    triplets, bare = [], []
    for aspect_tokens, opinion_tokens, sentiment in labels:
        aspect: Span | None = None
        if aspect_tokens and " ".join(tokens[slice(*aspect_tokens)]).lower() not in _PRONOUNS:
            aspect = (spans[aspect_tokens[0]][0], spans[aspect_tokens[1] - 1][1])
        if opinion_tokens:
            first, end = opinion_tokens
            while first < end - 1 and tokens[first].lower() in _INTENSIFIERS:
                first += 1
            opinion = (spans[first][0], spans[end - 1][1])
            triplets.append(Triplet(aspect, opinion, _SENTIMENT[sentiment]))
        elif aspect:
            bare.append(aspect)
    return Sentence(text, tuple(dict.fromkeys(triplets)), tuple(bare), marks_overall=True)


def asote(data: Path, split: str) -> list[Sentence]:
    """Pool one split of the four sets. They overlap: pass the result through `unseen`."""
    return [s for name in ASOTE_SETS for s in read_asote(data / "asote" / name / f"{split}.txt")]


def memd(data: Path, split: str, domains: Iterable[str] = MEMD_DOMAINS) -> list[Sentence]:
    """Pool one split, by default of the domains that SemEval does not cover."""
    return [s for name in domains for s in read_memd(data / "memd" / f"{name}-{split}.json.gz")]


def dmaste(data: Path, split: str, domains: Iterable[str] = DMASTE_DOMAINS) -> list[Sentence]:
    return [s for name in domains for s in read_dmaste(data / "dmaste" / name / f"{split}.txt")]


def unseen(sentences: Iterable[Sentence], held_out: Iterable[Sentence]) -> list[Sentence]:
    """Drop repeats and whatever is in held_out, comparing lower-cased letters and digits."""

    def key(sentence: Sentence) -> str:
        return "".join(filter(str.isalnum, sentence.text.lower()))

    seen = {key(sentence) for sentence in held_out}
    kept = []
    for sentence in sentences:
        if key(sentence) not in seen:
            seen.add(key(sentence))
            kept.append(sentence)
    return kept
