"""Places labels on tables, and packs windows of similar length into padded batches."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..data.labels import Finding, Sentence, Span
from .encoding import Encoder, Window

Box = tuple[int, int, int, int]
"""First aspect row, first opinion column, last row, last column."""

OUTSIDE, BEGIN, INSIDE = range(3)


@dataclass(frozen=True)
class Example:
    window: Window
    boxes: dict[Box, Finding]
    tags: list[list[int]] | None
    """For each row, its B/I/O tag as an aspect and as an opinion, if all aspects are labelled."""
    marks_overall: bool
    loose_opinions: bool = False
    guide: Window | None = None
    """The same words as a Guide reads them."""


def make_examples(sentence: Sentence, encoder: Encoder) -> list[Example]:
    windows = encoder.windows(sentence.text, sentence.semeval)
    return [_example(sentence, window) for window in windows]


def _example(sentence: Sentence, window: Window) -> Example:
    tags = [[OUTSIDE, OUTSIDE] for _ in window.word_tokens]

    def place(span: Span, kind: int) -> tuple[int, int] | None:
        rows = [i + 1 for i, (a, b) in enumerate(window.words) if a < span[1] and span[0] < b]
        if not rows or span[0] < window.words[0][0] or span[1] > window.words[-1][1]:
            return None
        for row in rows:
            tags[row][kind] = BEGIN if row == rows[0] else INSIDE
        return rows[0], rows[-1]

    for span in sentence.bare_aspects or ():
        place(span, 0)
    boxes = {}
    for finding in sentence.findings:
        rows = place(finding.aspect, 0) if finding.aspect else (0, 0)
        columns = place(finding.phrase, 1)
        if rows and columns:
            boxes[rows[0], columns[0], rows[1], columns[1]] = finding
    loose = sentence.loose_opinions
    tagged = sentence.bare_aspects is not None and not loose
    return Example(window, boxes, tags if tagged else None, sentence.marks_overall, loose)


@dataclass(frozen=True)
class Inputs:
    """A padded batch. The fields are the inputs of a bundle's graphs."""

    token_ids: Tensor
    token_counts: Tensor
    word_tokens: Tensor
    word_counts: Tensor
    """Rows in use, the placeholder included."""

    @classmethod
    def pad(cls, windows: Sequence[Window], encoder: Encoder, device: str = "cpu") -> "Inputs":
        length = max(len(w.token_ids) for w in windows)
        side = max(encoder.sizes.min_side, *(len(w.word_tokens) for w in windows))
        columns = (
            [w.token_ids + [encoder.special.pad] * (length - len(w.token_ids)) for w in windows],
            [len(w.token_ids) for w in windows],
            [w.word_tokens + [0] * (side - len(w.word_tokens)) for w in windows],
            [len(w.word_tokens) for w in windows],
        )
        return cls(*(torch.tensor(column, device=device) for column in columns))


def by_length(windows: Sequence[Window], size: int, rng: random.Random) -> list[list[int]]:
    """Return shuffled batches of indexes, each of windows with about the same length."""
    order = sorted(range(len(windows)), key=lambda i: len(windows[i].token_ids) + 3 * rng.random())
    batches = [order[i : i + size] for i in range(0, len(order), size)]
    rng.shuffle(batches)
    return batches
