"""Lists the public data's test and dev sets, with their labels as published, for `opine eval`."""

from collections.abc import Iterator
from pathlib import Path

from . import corpora
from .labels import Sentence
from .public import halves


def evaluation_sets(data: Path) -> Iterator[tuple[str, list[Sentence]]]:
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
