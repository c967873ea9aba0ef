"""Lets a trained model guide a new encoder towards its own word vectors.

A label says little about most words of a sentence. A vector for each word says much more, so the
new encoder learns in one pass what took the guide many. It can then use the guide's table as it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from ..data.labels import Sentence
from .batches import Example, Inputs
from .encoding import Encoder
from .model import BDTF, Table

_WEIGHT = 0.7


@dataclass(frozen=True)
class Guide:
    model: BDTF
    encoder: Encoder
    language: str = "en"

    def attach(self, sentence: Sentence, examples: list[Example]) -> list[Example]:
        """Give each example the guide's window on the same words, if it has one."""
        if sentence.language != self.language:
            return examples
        own = {tuple(w.words): w for w in self.encoder.windows(sentence.text, sentence.semeval)}
        return [replace(e, guide=own.get(tuple(e.window.words))) for e in examples]

    def loss(self, table: Table, examples: Sequence[Example]) -> Tensor:
        """Return the squared distance of each word from the guide's, summed in a sentence."""
        guided = [i for i, example in enumerate(examples) if example.guide]
        if not guided:
            return table.corner_logits.new_zeros(())
        windows = [example.guide for example in examples if example.guide]
        inputs = Inputs.pad(windows, self.encoder, table.words.device.type)
        with torch.no_grad():
            wanted = self.model.read(inputs, self.model.embed(inputs)).float()
        side = wanted.shape[1]
        used = torch.arange(side, device=wanted.device) < inputs.word_counts[:, None]
        distances = (table.words[guided, :side] - wanted).square().sum(-1)[used]
        return _WEIGHT * distances.sum() / wanted[used].square().sum(-1).mean() / len(examples)
