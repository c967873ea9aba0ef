"""Model-made labels on the raw public reviews, kept without their text.

The file is gzipped JSON lines, one for each review: the hash of its text, and a list of
[start, end, labels] for its sentences. A label is [aspect start, aspect end, phrase start,
phrase end, sentiment, confidence in percent] and, from a model that names them, the kind and the
category. Offsets count from the sentence's start, and names are given by their index. A finding
without an aspect has the aspect 0 to 0.
"""

import gzip
import json
import random
import tempfile
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..opine import Opine
from .findings import json_lines, text_hash
from .labels import CATEGORIES, KINDS, SENTIMENTS, Finding, Sentence, from_result

_REVIEWS = ("reviews.jsonl.gz", "more.jsonl.gz")
_SAVED_AT_ONCE = 200


def read_model_labels(path: Path, data: Path, without: Collection[str] = ()) -> list[Sentence]:
    """Return the labelled sentences, but for those of the sources in without."""
    return _labelled(path, _texts(data, without), {})


def read_language_labels(path: Path, data: Path, split: str = "train") -> list[Sentence]:
    """Return the labelled sentences of the reviews in other languages, and of a split of M-ABSA."""
    found = [
        (row[language].split("####")[0], language)
        for row in json_lines(data / "m-absa" / "parallel.jsonl.gz")
        for language in ("de", "es", "fr", "nl", "pt")
        if row["split"] == split
    ]
    if split == "train":
        reviews = json_lines(data / "reviews" / "languages.jsonl.gz")
        found += [(review["text"], review["language"]) for review in reviews]
    texts = {text_hash(text): text for text, _ in found}
    return _labelled(path, texts, {text_hash(text): language for text, language in found})


def _labelled(path: Path, texts: dict[str, str], languages: dict[str, str]) -> list[Sentence]:
    return [
        Sentence(
            texts[key][start:end],
            tuple(map(_finding, labels)),
            # A teacher's labels are too unsure to teach where a span begins and ends.
            bare_aspects=() if all(label[5] == 100 for label in labels) else None,
            marks_overall=True,
            review=key,
            language=languages.get(key, "en"),
        )
        for key, sentences in json_lines(path)
        if key in texts
        for start, end, labels in sentences
    ]


def write_model_labels(opine: Opine, teacher: Path, data: Path, path: Path) -> None:
    """Label the reviews that path lacks, and append them.

    Short reviews tend to come first, so that a run cut short has seen many writers and products.
    """
    done = {key for key, _ in json_lines(path)} if path.exists() else set()
    rng = random.Random(0)
    ordered = sorted(_texts(data).items(), key=lambda item: rng.random() * len(item[1]) ** 0.5)
    texts = {key: text for key, text in ordered if key not in done}
    if not texts:
        return
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps({"id": key, "text": text}) + "\n" for key, text in texts.items())
        file.flush()
        results = tqdm(opine.label(teacher, [Path(file.name)]), total=len(texts), disable=None)
        lines = (_line(result, texts[result["id"]]) for result in results)
        while chunk := "".join(islice(lines, _SAVED_AT_ONCE)):
            with path.open("ab") as out:
                out.write(gzip.compress(chunk.encode(), mtime=0))


def _line(result: dict[str, Any], text: str) -> str:
    """A sentence that cleaning has changed is left out, since no offsets into text give it."""
    sentences = [
        [start, start + len(sentence.text), [_label(finding) for finding in sentence.findings]]
        for sentence in from_result(result)
        if (start := text.find(sentence.text)) >= 0
    ]
    return json.dumps([result["id"], sentences], separators=(",", ":")) + "\n"


def _label(f: Finding) -> list[int]:
    sentiment, percent = SENTIMENTS.index(f.sentiment), round(100 * f.confidence)
    names = [KINDS.index(f.kind), CATEGORIES.index(f.category)] if f.category else []
    return [*(f.aspect or (0, 0)), *f.phrase, sentiment, percent, *names]


def _finding(label: list[int]) -> Finding:
    a0, a1, p0, p1, sentiment, percent, *names = label
    kind, category = (KINDS[names[0]], CATEGORIES[names[1]]) if names else ("", "")
    aspect = (a0, a1) if a1 else None
    return Finding(aspect, (p0, p1), SENTIMENTS[sentiment], percent / 100, kind, category)


def _texts(data: Path, without: Collection[str] = ()) -> dict[str, str]:
    files = (data / "reviews" / name for name in _REVIEWS)
    reviews = (review for file in files if file.exists() for review in json_lines(file))
    texts = {text_hash(r["text"]): r["text"] for r in reviews if r.get("source") not in without}
    if not texts:
        raise ValueError(f"there are no raw reviews in {data / 'reviews' / _REVIEWS[0]}")
    return texts
