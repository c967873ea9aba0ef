"""How fast the host could feed a GPU: beside an earlier release, and at ten times the backlog."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from ..opine import Opine

_SAMPLE = 250
"""Reviews. The model scores each once a run, and their recorded outputs stay in memory. So every
run gets the same, or a longer one would seem to need more memory."""

_FIGURES = ("feed", "feed_per_cpu_second", "peak_memory_bytes")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bench:
    """`opine bench`, with the flags that all its runs share."""

    opine: Opine
    flags: Sequence[object]

    def run(self, reviews: Sequence[dict[str, Any]], stages: str, *more: object) -> dict[str, Any]:
        with TemporaryDirectory() as folder:
            file = Path(folder) / "sample.jsonl"
            file.write_text("".join(json.dumps(r) + "\n" for r in reviews), encoding="utf-8")
            flags = "--json", "--device", "cpu", "--stages", stages, *self.flags, *more
            (report,) = self.opine.results("bench", file, *flags)
        return report


def measure_feed(
    today: Bench,
    release: Bench | None,
    reviews: Sequence[dict[str, Any]],
    backlog: int,
    speed: float,
    rounds: int,
) -> dict[str, Any]:
    """Return the figures of every run, and the ratios of their medians.

    The runs take turns, since a machine's speed drifts. speed is the pipeline's, in sentences a
    second. Release 0.1.0 cannot be given a sample or a backlog. So it gets the time to score the
    whole sample at that speed, and at least the time that today's backlog took.
    """
    reviews = reviews[:_SAMPLE]
    runs: dict[str, list[dict[str, Any]]] = {}

    def run(name: str, bench: Bench, *flags: object) -> None:
        log.info("measuring feed: %s", name)
        report = bench.run(reviews, "feed", *flags)
        runs.setdefault(name, []).append({key: report[key] for key in ("sample", *_FIGURES)})

    def middle(name: str, key: str) -> float:
        return float(median(figures[key] for figures in runs[name]))

    def ratios(name: str, base: str) -> dict[str, float]:
        return {key: round(middle(name, key) / middle(base, key), 3) for key in _FIGURES}

    for turn in range(rounds):
        run("today", today, "--sample", len(reviews), "--backlog", backlog)
        if release:
            last = runs["today"][-1]
            to_score = last["sample"]["sentences"] / speed
            to_feed = last["sample"]["sentences"] * backlog / len(reviews) / last["feed"]
            run("release", release, "--seconds", max(to_score, to_feed))
        if turn == rounds // 2:
            run("ten_times_the_backlog", today, "--sample", len(reviews), "--backlog", 10 * backlog)
    report: dict[str, Any] = {key: middle("today", key) for key in ("feed", "feed_per_cpu_second")}
    if release:
        report["feed_beside_the_release"] = ratios("today", "release")
    report["feed_at_ten_times_the_backlog"] = ratios("ten_times_the_backlog", "today")
    return report | {"feed_runs": runs}
