"""The part of the network that names each finding's kind and category."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data.labels import CATEGORIES, KINDS


class Namer(nn.Module):
    """Reads the mean word of a rectangle's aspect, of its phrase and of the whole sentence.

    It reads the encoder's words and not the table, whose cells are too narrow to hold a subject.
    """

    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.aspect = nn.Linear(hidden, width)
        self.phrase = nn.Linear(hidden, width)
        self.sentence = nn.Linear(hidden, width)
        self.kinds = nn.Linear(width, len(KINDS))
        self.categories = nn.Linear(width, len(CATEGORIES))

    def forward(self, words: Tensor, word_counts: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of kinds and of categories, for boxes (batch, rectangles, 4)."""
        index = torch.arange(words.shape[1], device=words.device)

        def mean(rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
            inside = ((first[..., None] <= index) & (index <= last[..., None])).to(rows.dtype)
            return inside / inside.sum(-1, keepdim=True).clamp(min=1) @ rows

        top, left, bottom, right = boxes.unbind(-1)
        last = word_counts[:, None] - 1
        features = functional.gelu(
            mean(self.aspect(words), top, bottom)
            + mean(self.phrase(words), left, right)
            + self.sentence(mean(words, torch.zeros_like(last), last))
        )
        return self.kinds(features).float(), self.categories(features).float()
