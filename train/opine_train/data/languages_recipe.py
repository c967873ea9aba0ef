"""The recipe of the multilingual model: that of findings, with six more languages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..settings import LanguagesMix
from .findings import json_lines, read_findings
from .labels import Sentence, unseen
from .model_labels import read_language_labels
from .recipe import Recipe, Source

LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pt")

_TUNED_ON = 16
"""One in this many training reviews is set aside to choose the threshold."""


def languages_recipe(
    english: Recipe, data: Path, mix: LanguagesMix, labels: Path | None, written: Path | None
) -> Recipe:
    train, dev = (_read(data / "findings" / f"languages-{s}.jsonl.gz") for s in ("train", "dev"))
    tune = [s for s in train if int(s.review, 16) % _TUNED_ON == 0]
    if labels:
        train += read_language_labels(labels, data)
    real = unseen(train, dev + tune)
    sources = [Source("languages", "public reviews, model-labelled", real, mix.languages_share)]
    if written:
        sentences = unseen(_read(written), dev + tune)
        credit = "model-written and model-labelled"
        sources.append(Source("written languages", credit, sentences, mix.written_languages_share))
    by_language = defaultdict(list)
    for sentence in dev:
        by_language[f"languages-dev {sentence.language}"].append(sentence)
    return replace(
        english,
        sources=[*english.sources, *sources],
        tune={"languages": tune, **english.tune},
        report={"languages-dev": dev, **by_language, **english.report},
    )


def vocabulary_texts(recipe: Recipe, data: Path) -> list[str]:
    """Return the texts whose word pieces must be kept. No dev set's are among them."""
    judging = [s for dev in recipe.report.values() for s in dev]
    judged = {s.text for s in judging if s.language != "en"}
    raw = (review["text"] for review in json_lines(data / "reviews" / "languages.jsonl.gz"))
    parallel = (
        row[language].split("####")[0]
        for row in json_lines(data / "m-absa" / "parallel.jsonl.gz")
        for language in LANGUAGES
        if row["split"] == "train" and language in row
    )
    return [
        *(s.text for source in recipe.sources for s in source.sentences),
        *_without(raw, {text for text in judged if len(text) > 30}),
        *parallel,
    ]


def _without(reviews: Iterable[str], sentences: set[str]) -> Iterable[str]:
    return (text for text in reviews if not any(s in text for s in sentences))


def _read(path: Path) -> list[Sentence]:
    return [s for source in read_findings(path).values() for s in source]
