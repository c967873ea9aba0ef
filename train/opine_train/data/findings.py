"""Reads sentences that are labelled with findings, by the guide in docs/reference/findings.md.

A file is gzipped JSON lines, one for each review: its source, its text, its sentences as
[start, end], and its findings, each with an aspect (a span or null), phrase, kind, sentiment
and category.
"""

import gzip
import hashlib
import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from .labels import Finding, Sentence

HELD_OUT_TRADES = {
    "air travel": ("skytrax-seat", "skytrax-lounge"),
    "clothing": ("womens-clothing",),
}
"""The sources of two trades. A model that never met them shows how it will do on a new one."""


def english(data: Path, split: str) -> Path:
    return data / "findings" / f"english-{split}.jsonl.gz"


def read_findings(path: Path, without: Collection[str] = ()) -> dict[str, list[Sentence]]:
    """Return the sentences of each source, but for the sources in without."""
    sources: dict[str, list[Sentence]] = {}
    for review in json_lines(path):
        if review["source"] not in without:
            sources.setdefault(review["source"], []).extend(_sentences(review))
    return sources


def _sentences(review: dict[str, Any]) -> Iterator[Sentence]:
    findings = [
        Finding(
            f["aspect"] and (f["aspect"][0], f["aspect"][1]),
            (f["phrase"][0], f["phrase"][1]),
            f["sentiment"],
            kind=f["kind"],
            category=f["category"],
        )
        for f in review["findings"]
    ]
    text, language = review["text"], review.get("language", "en")
    for start, end in review["sentences"]:
        inside = tuple(f.moved(-start) for f in findings if start <= f.phrase[0] < end)
        yield Sentence(
            text[start:end], inside, marks_overall=True, review=text_hash(text), language=language
        )


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def json_lines(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
