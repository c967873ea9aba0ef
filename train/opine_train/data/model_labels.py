"""The teacher's labels on the raw public reviews, kept without their text.

The file is gzipped JSON lines, one for each review: the hash of its text, and a list of
[start, end, labels] for its sentences. A label is [aspect start, aspect end, opinion start,
opinion end, sentiment, confidence in percent], with offsets in the sentence and the sentiment as
an index. An overall opinion has the aspect 0 to 0.
"""

import gzip
import hashlib
import json
import random
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..opine import Opine
from .labels import SENTIMENTS, Sentence, Triplet, from_result

_REVIEWS = "reviews/reviews.jsonl.gz"
_SAVED_AT_ONCE = 200


def read_model_labels(path: Path, data: Path) -> list[Sentence]:
    texts = _texts(data)
    return [
        Sentence(
            texts[key][start:end],
            tuple(
                Triplet((a0, a1) if a1 else None, (o0, o1), SENTIMENTS[sentiment], percent / 100)
                for a0, a1, o0, o1, sentiment, percent in labels
            ),
            bare_aspects=None,
            marks_overall=True,
        )
        for key, sentences in _lines(path)
        if key in texts
        for start, end, labels in sentences
    ]


def write_model_labels(opine: Opine, teacher: Path, data: Path, path: Path) -> None:
    """Label the reviews that path lacks, and append them.

    Short reviews tend to come first, so that a run cut short has seen many writers and products.
    """
    done = {key for key, _ in _lines(path)} if path.exists() else set()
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
        [start, start + len(sentence.text), [_label(triplet) for triplet in sentence.triplets]]
        for sentence in from_result(result)
        if (start := text.find(sentence.text)) >= 0
    ]
    return json.dumps([result["id"], sentences], separators=(",", ":")) + "\n"


def _label(t: Triplet) -> list[int]:
    sentiment, percent = SENTIMENTS.index(t.sentiment), round(100 * t.confidence)
    return [*(t.aspect or (0, 0)), *t.opinion, sentiment, percent]


def _texts(data: Path) -> dict[str, str]:
    texts = (review["text"] for review in _lines(data / _REVIEWS))
    return {hashlib.sha256(text.encode()).hexdigest()[:12]: text for text in texts}


def _lines(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
