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
    english: Recipe, data: Path, mix: LanguagesMix, labels: Path | None, portuguese: Path | None
) -> Recipe:
    train, dev = (read_languages(data, split) for split in ("train", "dev"))
    tune = [s for s in train if int(s.review, 16) % _TUNED_ON == 0]
    if labels:
        train += read_language_labels(labels, data)
    real = unseen(train, dev + tune)
    source = Source("languages", "public reviews, model-labelled", real, mix.languages_share)
    report = defaultdict(list, {"languages-dev": dev})
    for sentence in dev:
        report[f"languages-dev {sentence.language}"].append(sentence)
    if portuguese:
        report["portuguese-dev"] = portuguese_dev(portuguese, data, real)
    return replace(
        english,
        sources=[*english.sources, source],
        tune={"languages": tune, **english.tune},
        report={**report, **english.report},
        translations=read_translations(),
    )


def read_languages(data: Path, split: str) -> list[Sentence]:
    by_source = read_findings(data / "findings" / f"languages-{split}.jsonl.gz")
    return [sentence for source in by_source.values() for sentence in source]


def portuguese_dev(labels: Path, data: Path, trained_on: Iterable[Sentence]) -> list[Sentence]:
    """Return M-ABSA's labelled dev sentences, without those that its training split repeats."""
    return unseen(read_language_labels(labels, data, "dev"), trained_on)


def read_translations() -> list[list[str]]:
    """Return wordings in lower case, each in the order of LANGUAGES."""
    lines = Path(__file__).with_name("translations.txt").read_text(encoding="utf-8").splitlines()
    return [line.lower().split("|") for line in lines if not line.startswith("#")]


def vocabulary_texts(recipe: Recipe, data: Path) -> list[str]:
    """Return the texts whose word pieces must be kept. No dev set's are among them."""
    judged = {s.text for s in recipe.report["languages-dev"] if len(s.text) > 30}
    raw = (review["text"] for review in json_lines(data / "reviews" / "languages.jsonl.gz"))
    parallel = (
        row[language].split("####")[0]
        for row in json_lines(data / "m-absa" / "parallel.jsonl.gz")
        for language in LANGUAGES
        if row["split"] == "train" and language in row
    )
    return [
        *(s.text for source in recipe.sources for s in source.sentences),
        *(text for text in raw if not any(sentence in text for sentence in judged)),
        *parallel,
    ]
