"""Runs the papers' experiments, and keeps their results in a JSON file and a Markdown table."""

import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from .data.corpora import SEMEVAL_SETS
from .data.recipe import Recipe, Source
from .fit import fit
from .network.predict import Predictor
from .papers import Experiment, Row
from .scores import best_threshold, score
from .training import Start

Results = dict[str, dict[str, float]]
"""F1 by experiment and set, then by test."""

_TABLE = re.compile(r"^\| Experiment \|.*\n(\|.*\n)*", re.MULTILINE)

log = logging.getLogger(__name__)


def reproduce(rows: Sequence[Row], data: Path, results: Path, work: Path) -> None:
    """Run what results lacks, saving after each model."""
    for row in rows:
        for name in row.experiment.sets:
            if (key := _key(row, name)) not in _read(results):
                log.info("training %s", key)
                state = work / (re.sub(r"\W+", "-", key) + ".pt")
                scores = _run(row.experiment, data, name, state)
                updated = json.dumps(_read(results) | {key: scores}, indent=1, sort_keys=True)
                results.write_text(updated + "\n", encoding="utf-8")
                state.unlink()


def update_table(rows: Sequence[Row], results: Path, document: Path) -> None:
    """Rewrite the document's table whose first column is "Experiment"."""
    text, count = _TABLE.subn(table(rows, results), document.read_text(encoding="utf-8"))
    if count != 1:
        raise ValueError(f'{document} must have one table whose first column is "Experiment"')
    document.write_text(text, encoding="utf-8")


def table(rows: Sequence[Row], results: Path) -> str:
    """Return our F1 for each row and set, with the published one in brackets."""

    def cell(ours: float | None, published: float | None) -> str:
        return (f"{ours:.2f}" if ours is not None else "not run") + (
            f" ({published:.2f})" if published else ""
        )

    def average(values: Sequence[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        return mean(known) if len(known) == len(values) else None

    done = _read(results)
    lines = [["Experiment", *SEMEVAL_SETS, "Mean"], ["---"] * (len(SEMEVAL_SETS) + 2)]
    for row in rows:
        sets = row.experiment.sets
        ours = [done.get(_key(row, name), {}).get(row.test) for name in sets]
        cells = dict(zip(sets, map(cell, ours, row.published), strict=True))
        whole = cell(average(ours), average(row.published)) if len(sets) > 1 else ""
        lines.append([row.title, *(cells.get(name, "") for name in SEMEVAL_SETS), whole])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _key(row: Row, name: str) -> str:
    return f"{row.experiment.name}, {name}"


def _read(results: Path) -> Results:
    return json.loads(results.read_text(encoding="utf-8")) if results.exists() else {}


def _run(experiment: Experiment, data: Path, name: str, state: Path) -> dict[str, float]:
    start = Start.from_encoder(experiment.encoder, experiment.sizes, experiment.schedule.seed)
    model, encoder = start.model, start.encoder
    recipe = Recipe([Source(name, "", experiment.read(data, "train", name))], tune={}, report={})
    fit(model, encoder, recipe, experiment.schedule, state)

    dev = experiment.read(data, "dev", name)
    predictor = Predictor(model, encoder)
    threshold = best_threshold(dev, predictor.answer(dev))
    scores = {}
    for title, read in (experiment.tests or {"test": experiment.read}).items():
        test = read(data, "test", name)
        scores[title] = score(test, predictor.answer(test), threshold).f1
    return scores
