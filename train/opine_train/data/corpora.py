"""Readers for the public labelled data. They keep each source's labels as published."""

import ast
import gzip
import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from .labels import Finding, Sentence, Span
from .spelling import respell

SEMEVAL_SETS = ("14res", "14lap", "15res", "16res")
MEMD_DOMAINS = ("books", "clothing", "hotel")
"""The domains of MEMD that SemEval does not cover."""
DMASTE_DOMAINS = ("beauty", "electronics", "fashion", "home")

_Label = tuple[Sequence[int], Sequence[int], str]
"""The first and last token of the aspect and of the opinion, or -1, and the sentiment."""

_SENTIMENT = {"POS": "positive", "NEU": "neutral", "NEG": "negative"}


def asote(data: Path, split: str, sets: Iterable[str] = SEMEVAL_SETS) -> list[Sentence]:
    """Read the entire-space SemEval data. The sets overlap: pass a pool through `unseen`."""
    lines = (line for name in sets for line in _lines(data / "asote" / name / f"{split}.txt"))
    return [_semeval(*line.split("#### #### ####")) for line in lines]


def aste(data: Path, split: str, name: str) -> list[Sentence]:
    """Read one set of ASTE-Data-v2, which has only sentences with triplets."""
    lines = _lines(data / "aste-v2" / name / f"{split}_triplets.txt")
    return [_semeval(*line.split("####")) for line in lines]


def aope(data: Path, split: str, name: str) -> list[Sentence]:
    """Read one set of aspect-opinion pairs. They have no sentiment, so all are called neutral."""

    def spans(tagged: str) -> list[list[int]]:
        found: list[list[int]] = []
        for i, word in enumerate(tagged.split()):
            if word.endswith("\\B"):
                found.append([i])
            elif word.endswith("\\I") and found:
                found[-1].append(i)
        return found

    rows = [line.split("\t") for line in _lines(data / "aope-fan" / name / f"{split}.tsv")[1:]]
    return [
        _sentence(
            words.split(),
            [(a, o, "NEU") for row in same for a in spans(row[2]) for o in spans(row[3])],
        )
        for words, same in groupby(rows, key=lambda row: row[1])
    ]


def memd(data: Path, split: str, domains: Iterable[str] = MEMD_DOMAINS) -> list[Sentence]:
    def tokens(term: dict[str, int]) -> list[int]:
        return [term["from"], term["to"] - 1] if term["from"] >= 0 else [-1]

    return [
        _sentence(
            row["raw_words"].split(),
            [
                (tokens(q["aspect"]), tokens(q["opinion"]), q["sentiment"])
                for q in row["quadruples"]
            ],
            marks_overall=True,
        )
        for name in domains
        for row in json.loads(gzip.decompress((data / f"memd/{name}-{split}.json.gz").read_bytes()))
    ]


def dmaste(data: Path, split: str, domains: Iterable[str] = DMASTE_DOMAINS) -> list[Sentence]:
    """Read DMASTE, where each text is a whole review."""
    lines = (line for name in domains for line in _lines(data / "dmaste" / name / f"{split}.txt"))
    return [
        _sentence(words.split(), ast.literal_eval(labels), marks_overall=True)
        for words, labels, _ in (line.rsplit("####", 2) for line in lines)
    ]


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _semeval(words: str, labels: str) -> Sentence:
    return _sentence(words.split(), ast.literal_eval(labels))


def _sentence(tokens: list[str], labels: Iterable[_Label], marks_overall: bool = False) -> Sentence:
    text, spans = respell(tokens)

    def span(term: Sequence[int]) -> Span | None:
        return (spans[term[0]][0], spans[term[-1]][1]) if term[0] >= 0 else None

    findings, bare = [], []
    for aspect_tokens, opinion_tokens, sentiment in labels:
        aspect, opinion = span(aspect_tokens), span(opinion_tokens)
        if opinion:
            findings.append(Finding(aspect, opinion, _SENTIMENT[sentiment]))
        elif aspect:
            bare.append(aspect)
        else:
            # The sentence holds an overall opinion, and the label does not say in which words.
            marks_overall = False
    return Sentence(text, tuple(dict.fromkeys(findings)), tuple(bare), marks_overall)
