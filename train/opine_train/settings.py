"""Everything about a model and its training that can be set."""

from dataclasses import dataclass, field, replace
from typing import Any

MIN_CORNERS = 5
"""The paper's least k, where k follows the length of the sentence."""


def _setting(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class Sizes:
    """The network's sizes. A bundle's manifest carries them."""

    table_width: int = _setting(64, "numbers per table cell")
    context: bool = _setting(True, "give each cell the maximum over the words between its two")
    tensor_slices: int = _setting(32, "slices of the bilinear tensor; 0 for none")
    tensor_rank: int = _setting(16, "rank of each slice; 0 for full rank")
    cnn_blocks: int = _setting(2, "residual CNN blocks over the table")
    corners: int = _setting(12, "S and E corners kept, of each kind")
    corner_share: float = _setting(0.0, "if set, keep this many corners per word, and at least 5")
    regions: int = _setting(24, "rectangles that reach the classifier")
    region_samples: int = _setting(8, "cells sampled along each side of a rectangle")
    namer_width: int = _setting(0, "width of the layer that names kinds and categories; 0 for none")
    overall: bool = _setting(True, "look for opinions that name no aspect")
    argmax: bool = _setting(False, "keep every rectangle that is not called invalid, as the paper")
    max_words: int = _setting(64, "words in one table; longer sentences get several")
    max_tokens: int = _setting(128, "tokens in one table's input")
    max_word_tokens: int = _setting(16, "tokens that stand for one word")
    overlap_words: int = _setting(24, "words that neighbouring windows share")

    def __post_init__(self) -> None:
        if self.regions > self.corners**2:
            raise ValueError("regions cannot exceed corners squared")
        if self.max_word_tokens + 2 > self.max_tokens:
            raise ValueError("max_tokens must hold a word of max_word_tokens and two more")

    def for_findings(self) -> "Sizes":
        """Add the layer that names them, and room for more rectangles.

        A sentence has more findings than opinions, and a long phrase takes several rectangles.
        """
        corners, regions = max(self.corners, 16), max(self.regions, 40)
        return replace(self, namer_width=256, corners=corners, regions=regions)

    @property
    def min_side(self) -> int:
        """The smallest table side that has a cell for every corner."""
        return next(side for side in range(2, self.corners + 3) if side * side >= self.corners)

    @property
    def doublings(self) -> int:
        """The steps of doubling that the range maximum needs to span a whole table."""
        return (self.max_words + 1).bit_length() - 1


@dataclass(frozen=True)
class Schedule:
    """How a model is trained."""

    epochs: int = _setting(6, "passes over the data")
    batch_size: int = _setting(16, "sentences per step")
    encoder_rate: float = _setting(1.5e-4, "peak learning rate of the encoder")
    head_rate: float = _setting(1e-3, "peak learning rate of everything after it")
    warmup_steps: int = _setting(100, "steps until the peak rate")
    adversarial: float = _setting(0.3, "size of the adversarial step on embeddings; 0 for none")
    frozen_layers: int = _setting(0, "lowest layers of the encoder that stay as they are")
    seed: int = _setting(1, "seed of all randomness")


@dataclass(frozen=True)
class Mix:
    """What an epoch on the public data holds, beside all of asote."""

    memd_share: float = _setting(0.5, "share of MEMD")
    dmaste_share: float = _setting(0.0, "share of DMASTE")
    long_opinions: bool = _setting(False, "take all of DMASTE, but none in the last epoch")
    loose_opinions: bool = _setting(False, "take all of DMASTE, and any part of its opinions")
    model_labelled_share: float = _setting(0.25, "share of the sentences that --labels gives")
    fragments: int = _setting(600, "fragments, made anew for each epoch")


@dataclass(frozen=True)
class FindingsMix:
    """What an epoch on findings holds."""

    labelled_share: float = _setting(1.0, "share of the labelled real sentences")
    written_share: float = _setting(1.0, "share of the sentences that --written gives")
    asote_share: float = _setting(1.0, "share of asote, which keeps SemEval's convention alive")
    comparatives: int = _setting(0, "generated sentences such as 'never had a worse meal'")
    hold_out_trades: bool = _setting(False, "leave out air travel and clothing, and report them")


@dataclass(frozen=True)
class LanguagesMix:
    """What an epoch in several languages holds, beside that on English findings."""

    languages_share: float = _setting(1.0, "share of the real sentences in other languages")


FINDINGS_SCHEDULE = Schedule(epochs=4, batch_size=32, encoder_rate=2.2e-4, adversarial=0.0)

NAMED_SIZES = {
    "slim": Sizes(),
    "paper": Sizes(
        table_width=768,
        tensor_slices=64,
        tensor_rank=0,
        corners=19,
        corner_share=0.3,
        regions=19 * 19,
        overall=False,
        argmax=True,
    ),
}
