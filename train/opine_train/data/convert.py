"""Lists the public data's test and dev sets, with their labels as published, for `opine eval`."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from . import corpora
from .findings import english, read_findings
from .labels import Sentence
from .languages_recipe import portuguese_dev, read_languages
from .model_labels import read_language_labels
from .public import halves


def evaluation_sets(data: Path) -> Iterator[tuple[str, list[list[Sentence]]]]:
    """Yield each set's name and its reviews, each as its sentences."""
    for name, texts in _opinion_sets(data):
        yield name, [[text] for text in texts]
    if (dev := english(data, "dev")).exists():
        sentences = (s for source in read_findings(dev).values() for s in source)
        yield "findings-english-dev", _reviews(sentences)


def language_sets(
    data: Path, labels: Path | None, portuguese: Path | None
) -> Iterator[tuple[str, list[list[Sentence]]]]:
    """Yield the same for languages-dev, a language at a time, and for the Portuguese dev set."""
    if not (data / "findings" / "languages-dev.jsonl.gz").exists():
        return
    dev = read_languages(data, "dev")
    for language in sorted({s.language for s in dev}):
        yield f"languages-dev-{language}", _reviews(s for s in dev if s.language == language)
    if portuguese:
        trained_on = read_language_labels(labels, data) if labels else []
        yield "portuguese-dev", _reviews(portuguese_dev(portuguese, data, trained_on))


def _reviews(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    return [list(review) for _, review in groupby(sentences, key=lambda s: s.review)]


def _opinion_sets(data: Path) -> Iterator[tuple[str, list[Sentence]]]:
    """MEMD's test files are not among the data, so its dev halves stand in."""
    for split in ("dev", "test"):
        for name in corpora.SEMEVAL_SETS:
            yield f"asote-{name}-{split}", corpora.asote(data, split, [name])
        for name in corpora.DMASTE_DOMAINS:
            yield f"dmaste-{name}-{split}", corpora.dmaste(data, split, [name])
    for name in corpora.SEMEVAL_SETS:
        yield f"aste-v2-{name}-test", corpora.aste(data, "test", name)
    for name in corpora.MEMD_DOMAINS:
        tune, report = halves(corpora.memd(data, "dev", [name]))
        yield f"memd-{name}-dev-tune", tune
        yield f"memd-{name}-dev-report", report
