"""The small second network, which gives findings that mean the same similar vectors."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from .encoding import Encoder

MAX_TOKENS = 32
"""A finding is a few words. infer/vectors.go cuts a longer text at the same place."""

_BATCH = 24

Embed = Callable[[Tensor, Tensor], Tensor]
"""An Embedder or its graph: from token ids and their counts to vectors of length 1."""


class Embedder(nn.Module):
    """An encoder whose vector for a text is the mean of its tokens'.

    It reads a finding's words alone, so the vector does not depend on the rest of the sentence.
    """

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, token_ids: Tensor, token_counts: Tensor) -> Tensor:
        attended = torch.arange(token_ids.shape[1]) < token_counts[:, None]
        tokens = self.encoder(input_ids=token_ids, attention_mask=attended).last_hidden_state
        return functional.normalize((tokens.float() * attended[..., None]).sum(1))


def _tokenise(encoder: Encoder, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
    """Return a padded batch of token ids, and each text's count of them."""
    special, spaced = encoder.special, [text.replace("\0", " ") for text in texts]
    rows = [
        [special.start, *each.ids[: MAX_TOKENS - 2], special.end]
        for each in encoder.tokenizer.encode_batch(spaced, add_special_tokens=False)
    ]
    length = max(map(len, rows))
    padded = [row + [special.pad] * (length - len(row)) for row in rows]
    return torch.tensor(padded), torch.tensor([len(row) for row in rows])


def vectors(embed: Embed, encoder: Encoder, texts: Sequence[str]) -> Tensor:
    """Embed texts in batches of similar length, and return their vectors in the order given."""
    order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
    batches = (order[i : i + _BATCH] for i in range(0, len(order), _BATCH))
    found = torch.cat([embed(*_tokenise(encoder, [texts[i] for i in batch])) for batch in batches])
    return found[torch.tensor(order).argsort()]
