"""BDTF's relation table: a cell for each (aspect word, opinion word)."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..settings import Sizes


def range_maximum(words: Tensor, doublings: int) -> Tensor:
    """Return, for all i and j, the maximum over words i to j: (batch, n, n, width).

    Level k holds the maxima of runs of 2**k words, and any range is two runs of one level.
    """
    n = words.shape[1]
    index = torch.arange(n, device=words.device)
    levels = [words]
    for k in range(doublings):
        ahead = levels[-1].index_select(1, (index + 2**k).clamp(max=n - 1))
        levels.append(torch.maximum(levels[-1], ahead))
    runs = torch.cat(levels, 1)
    low, high = torch.minimum(index[:, None], index), torch.maximum(index[:, None], index)
    level = torch.frexp((high - low + 1).float()).exponent.long() - 1
    left = runs.index_select(1, (level * n + low).flatten())
    right = runs.index_select(1, (level * n + high + 1 - 2**level).flatten())
    return torch.maximum(left, right).view(len(words), n, n, -1)


class Relations(nn.Module):
    """Builds each cell from both words, the context between them and the tensor operation."""

    def __init__(self, hidden: int, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.aspect = nn.Linear(hidden, sizes.table_width)
        self.opinion = nn.Linear(hidden, sizes.table_width)
        self.context = nn.Linear(hidden, sizes.table_width) if sizes.context else None
        if slices := sizes.tensor_slices:
            self.tensor_aspect = nn.Linear(hidden, slices * (sizes.tensor_rank or hidden))
            if sizes.tensor_rank:
                self.tensor_opinion = nn.Linear(hidden, slices * sizes.tensor_rank)
            self.tensor_mix = nn.Linear(slices, sizes.table_width)

    def forward(self, words: Tensor) -> Tensor:
        cells = self.aspect(words)[:, :, None] + self.opinion(words)[:, None]
        if self.context:
            cells = cells + range_maximum(self.context(words), self.sizes.doublings)
        if self.sizes.tensor_slices:
            cells = cells + self.tensor_mix(self._tensor(words))
        return functional.gelu(cells)

    def _tensor(self, words: Tensor) -> Tensor:
        left: Tensor = self.tensor_aspect(words).unflatten(2, (self.sizes.tensor_slices, -1))
        left = left / math.sqrt(left.shape[-1])
        if not self.sizes.tensor_rank:
            return torch.einsum("bisr,bjr->bijs", left, words)
        return torch.einsum("bisr,bjsr->bijs", left, self.tensor_opinion(words).view_as(left))


class Block(nn.Module):
    """A residual CNN block: 1x1, 3x3 and 1x1, over a table with its channels last."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(width, width)
        self.first_norm = nn.LayerNorm(width)
        self.spread = nn.Conv2d(width, width, 3, padding=1)
        self.spread_norm = nn.LayerNorm(width)
        self.last = nn.Linear(width, width)
        self.last_norm = nn.LayerNorm(width)

    def forward(self, table: Tensor, real: Tensor) -> Tensor:
        # Padding is zeroed, or it would leak into the last word's cells.
        x = self.first_norm(self.first(table)).relu() * real[..., None]
        x = self.spread(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        x = self.spread_norm(x).relu()
        return table + functional.relu(self.last_norm(self.last(x)))
