"""Turns a sentence into the model's input. infer/encode.go is its twin."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from tokenizers import Tokenizer
from transformers import AutoTokenizer

from ..data.labels import Span
from ..settings import Sizes
from .words import split_words

_STRAIGHT_QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}


@dataclass(frozen=True)
class SpecialTokens:
    start: int
    end: int
    pad: int
    semeval: int | None = None
    """Follows the start token to ask a model of findings for SemEval's triplets instead."""


@dataclass(frozen=True)
class Window:
    """A run of words that fits one table.

    Row 0 of the table is a placeholder for overall opinions, so word i has row i + 1.
    """

    words: list[Span]
    token_ids: list[int]
    word_tokens: list[int]
    """For each row, the position of its first token."""
    cut_before: bool
    cut_after: bool


@dataclass(frozen=True)
class Encoder:
    tokenizer: Tokenizer
    special: SpecialTokens
    sizes: Sizes

    @classmethod
    def from_pretrained(cls, name: str | Path, sizes: Sizes) -> "Encoder":
        """Take a model's tokenizer, set so that it never cuts, pads or reads "[SEP]" as special."""
        source = AutoTokenizer.from_pretrained(name)
        spec = json.loads(source.backend_tokenizer.to_str())
        normalizers = [
            {"type": "Replace", "pattern": {"String": curly}, "content": straight}
            for curly, straight in _STRAIGHT_QUOTES.items()
        ] + ([spec["normalizer"]] if spec["normalizer"] else [])
        spec.update(
            truncation=None,
            padding=None,
            added_tokens=[],
            normalizer={"type": "Sequence", "normalizers": normalizers},
        )
        special = SpecialTokens(source.cls_token_id, source.sep_token_id, source.pad_token_id)
        return cls(Tokenizer.from_str(json.dumps(spec)), special, sizes)

    def for_findings(self, sizes: Sizes) -> "Encoder":
        """Give SemEval's convention a token that no text has: the one that masks a word."""
        masks = (self.tokenizer.token_to_id(mask) for mask in ("[MASK]", "<mask>"))
        semeval = next((mask for mask in masks if mask is not None), None)
        if semeval is None:
            raise ValueError("the encoder's tokenizer has no mask token")
        return Encoder(self.tokenizer, replace(self.special, semeval=semeval), sizes)

    def windows(self, text: str, semeval: bool = False) -> list[Window]:
        """Cover every word of the sentence, with overlapping windows if one is too small."""
        lead = [self.special.start]
        if semeval and self.special.semeval is not None:
            lead.append(self.special.semeval)
        words = self._words(text)
        windows = []
        first = 0
        while first < len(words):
            token_ids, word_tokens = [*lead], [0]
            end = first
            while (
                end < len(words)
                and end - first < self.sizes.max_words
                and len(token_ids) + len(words[end][1]) < self.sizes.max_tokens
            ):
                word_tokens.append(len(token_ids))
                token_ids += words[end][1]
                end += 1
            token_ids.append(self.special.end)
            spans = [span for span, _ in words[first:end]]
            windows.append(Window(spans, token_ids, word_tokens, first > 0, end < len(words)))
            if end == len(words):
                break
            first = end - min(self.sizes.overlap_words, (end - first) // 2)
        return windows

    def _words(self, text: str) -> list[tuple[Span, list[int]]]:
        """Give each token to the first word that ends after its start. Drop words with none."""
        encoding = self.tokenizer.encode(text.replace("\0", " "), add_special_tokens=False)
        ids, offsets = encoding.ids, encoding.offsets
        words = []
        at = 0
        for span in split_words(text):
            first = at
            while at < len(ids) and offsets[at][0] < span[1]:
                at += 1
            if at > first:
                words.append((span, ids[first:at][: self.sizes.max_word_tokens]))
        return words
