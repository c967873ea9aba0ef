"""The experiments of the two papers, with their published figures."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from .data import corpora
from .data.corpora import SEMEVAL_SETS
from .data.labels import Sentence
from .settings import Schedule, Sizes
from .training import SMALL_ENCODER

Reader = Callable[[Path, str, str], list[Sentence]]
"""Reads a split of a set from the data folder."""

_SIZES = Sizes(overall=False)


@dataclass(frozen=True)
class Experiment:
    """One model for each set, trained on it alone, with the threshold chosen on its dev split."""

    name: str
    read: Reader
    sets: tuple[str, ...] = SEMEVAL_SETS
    encoder: str = SMALL_ENCODER
    sizes: Sizes = _SIZES
    schedule: Schedule = field(default_factory=lambda: Schedule(adversarial=0.0, batch_size=8))
    tests: dict[str, Reader] | None = None
    """By name, where to test if not on the same data's test split."""


@dataclass(frozen=True)
class Row:
    """A line of the table of results."""

    title: str
    experiment: Experiment
    published: tuple[float | None, ...]
    """F1 for each of the experiment's sets."""
    test: str = "test"


def _pairs(data: Path, split: str, name: str) -> list[Sentence]:
    """The set has no dev split, so a fifth of its training split serves."""
    if split == "test":
        return corpora.aope(data, split, name)
    sentences = corpora.aope(data, "train", name)
    return [s for i, s in enumerate(sentences) if (i % 5 == 0) == (split == "dev")]


def _entire_space(data: Path, split: str, name: str, *, entire: bool) -> list[Sentence]:
    sentences = corpora.asote(data, split, [name])
    return sentences if entire else [replace(s, bare_aspects=()) for s in sentences if s.findings]


def _rows() -> list[Row]:
    bert = Schedule(epochs=6, batch_size=8, encoder_rate=5e-5, adversarial=0.0, frozen_layers=2)
    main = Experiment("bert", corpora.aste, encoder="google-bert/bert-base-uncased", schedule=bert)
    rows = [Row("BDTF Table 2: triplets, BERT-base", main, (74.35, 61.74, 66.12, 72.27))]

    concat = replace(_SIZES, context=False, tensor_slices=0, cnn_blocks=0)
    for name, sizes, published in (
        ("concatenation alone", concat, 55.11),
        ("with context", replace(concat, context=True), 64.96),
        ("with the tensor", replace(concat, tensor_slices=_SIZES.tensor_slices), 63.77),
        ("with the CNN", replace(concat, cnn_blocks=_SIZES.cnn_blocks), 64.81),
        ("with all three", _SIZES, 66.12),
    ):
        schedule = Schedule(epochs=10, adversarial=0.0, batch_size=8)
        ablation = Experiment(name, corpora.aste, ("15res",), sizes=sizes, schedule=schedule)
        rows.append(Row(f"BDTF Table 7: {name}", ablation, (published,)))

    pairs = Experiment("pairs", _pairs)
    rows.append(Row("BDTF Table 11: pairs", pairs, (79.39, 72.92, 72.62, 79.65)))

    spaces: dict[str, Reader] = {
        "with": partial(_entire_space, entire=True),
        "without": partial(_entire_space, entire=False),
    }
    # The entire-space paper has no BDTF. These are its best model, Span-ASTE on BERT-base.
    for trained, tested, span_aste in (
        ("without", "without", (72.52, 60.24, 63.90, 72.08)),
        ("without", "with", (68.08, 53.23, 56.91, 62.87)),
        ("with", "with", (69.71, 55.33, 60.21, 66.64)),
        ("with", "without", (None,) * 4),
    ):
        experiment = Experiment(f"{trained} empty sentences", spaces[trained], tests=spaces)
        title = f"Entire space: trained {trained} empty sentences, tested {tested}"
        rows.append(Row(title, experiment, span_aste, tested))
    return rows


ROWS = _rows()
