"""The recipe that teaches findings to a model of opinions. It gives the built-in model."""

import random
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ..settings import FindingsMix
from .comparatives import make_comparatives
from .findings import HELD_OUT_TRADES, english, read_findings
from .labels import Sentence, unseen
from .model_labels import read_model_labels
from .problems import read_problems
from .public import ASOTE_CREDIT, asote_splits, judging_sentences
from .recipe import Recipe, Source

_TUNED_ON = 12
"""One in this many training reviews is set aside to choose the threshold, so english-dev is not."""


def findings_recipe(
    data: Path,
    mix: FindingsMix,
    labels: Path | None = None,
    written: Path | None = None,
    problems: Path | None = None,
) -> Recipe:
    trades = HELD_OUT_TRADES if mix.hold_out_trades else {}
    without = [source for sources in trades.values() for source in sources]
    by_source = read_findings(english(data, "train"))
    report = {"english-dev": _joined(read_findings(english(data, "dev")).values())}
    labelled = _joined(by_source.values())
    report |= {trade: _joined(by_source.pop(s) for s in trades[trade]) for trade in trades}
    real = _joined(by_source.values())
    tune = {"findings": [s for s in real if int(s.review, 16) % _TUNED_ON == 0]}

    held_out = judging_sentences(data)
    asote, tune["asote"], report["asote"] = map(_as_semeval, asote_splits(data, held_out))
    held_out += _joined([*tune.values(), *report.values()])
    if labels:
        real += read_model_labels(labels, data, without)
    credit = "public reviews, model-labelled"
    sources = [
        Source("findings", credit, unseen(real, held_out), mix.labelled_share),
        Source("asote", ASOTE_CREDIT, unseen(asote, held_out), mix.asote_share),
    ]
    if written:
        sentences = unseen(_joined(read_findings(written, without).values()), held_out)
        sources.append(Source("written", "model-written", sentences, mix.written_share))
    if mix.comparatives:
        sentences = unseen(make_comparatives(mix.comparatives, random.Random(0)), held_out)
        sources.append(Source("comparatives", "generated", sentences))
    labelled += _joined(list(source.sentences) for source in sources)
    lists = read_problems(problems, labelled) if problems else {}
    return Recipe(sources, tune, report, problems=lists)


def _joined(groups: Iterable[list[Sentence]]) -> list[Sentence]:
    return list(chain.from_iterable(groups))


def _as_semeval(sentences: list[Sentence]) -> list[Sentence]:
    """SemEval's convention has only opinions, and none without an aspect."""
    return [
        replace(
            s,
            findings=tuple(replace(f, kind="opinion") for f in s.findings),
            marks_overall=True,
            semeval=True,
        )
        for s in sentences
    ]
