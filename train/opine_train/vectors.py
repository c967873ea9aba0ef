"""Trains the Embedder, and measures how well its vectors sort complaints into problems."""

import math
import random
from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor
from tqdm import tqdm
from transformers import PreTrainedModel

from .data.problems import Problems
from .fit import mixed_precision
from .network.embedder import Embed, Embedder, vectors
from .network.encoding import Encoder

SAME_PROBLEM = 0.5
"""Two groups are one problem if their members' mean cosine is at least this."""
SAME_PROBLEM_MULTILINGUAL = 0.58
"""That encoder's vectors lie closer together. Here its groups are as pure as the English ones."""

_EPOCHS = 2
_RATE = 1e-4
_BATCH = 96
_TEMPERATURE = 0.1
_ANCHOR = 4.0
"""The weight of staying near the pretrained vectors, which know the trades that we have not."""
_TRANSLATED = 10
"""So many wordings join each batch with their translations. One epoch then costs about as much as
two without."""


def train_embedder(
    pretrained: PreTrainedModel,
    encoder: Encoder,
    lists: Sequence[Problems],
    seed: int,
    translations: Sequence[Sequence[str]] = (),
) -> Embedder:
    """Teach a sentence encoder our problems. A batch is of one list, so its negatives are hard.

    The lists are in English. Each of translations is an English wording and then the same in other
    languages, whose vectors learn to follow the English one's.
    """
    torch.manual_seed(seed)
    rng = random.Random(seed)
    pretrained.get_input_embeddings().requires_grad_(False)
    embedder = Embedder(pretrained).eval()
    with torch.no_grad(), mixed_precision("cpu"):
        anchors = [vectors(embedder, encoder, problems.wordings) for problems in lists]
        originals = vectors(embedder, encoder, ["", *(row[0] for row in translations)])[1:]
    batches, waiting = [], list[int]()
    for i in [*range(len(lists))] * (1 if translations else _EPOCHS):
        order = rng.sample(range(len(anchors[i])), len(anchors[i]))
        count = math.ceil(len(order) / _BATCH)
        batches += [(i, order[first::count]) for first in range(count)]
    rng.shuffle(batches)
    optimizer = torch.optim.AdamW([p for p in embedder.parameters() if p.requires_grad], fused=True)
    for step, (i, chosen) in enumerate(tqdm(batches, "vectors", leave=False, disable=None)):
        optimizer.param_groups[0]["lr"] = _RATE * min((step + 1) / 30, 1 - step / len(batches))
        wordings = lists[i].wordings
        with mixed_precision("cpu"):
            found = vectors(embedder, encoder, [wordings[j] for j in chosen])
        drift = 1 - (found * anchors[i][chosen]).sum(1).mean()
        loss = _contrast(found, torch.tensor(lists[i].labels)[chosen]) + _ANCHOR * drift
        if translations:
            waiting = waiting or rng.sample(range(len(translations)), len(translations))
            rows, waiting = waiting[:_TRANSLATED], waiting[_TRANSLATED:]
            with mixed_precision("cpu"):
                found = vectors(embedder, encoder, [w for j in rows for w in translations[j]])
            loss += _ANCHOR * _apart(found.view(len(rows), -1, found.shape[1]), originals[rows])
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
    return embedder.requires_grad_(False)


def _apart(found: Tensor, anchors: Tensor) -> Tensor:
    """Return how far translations are from their English wording, and that from its anchor."""
    english, others = found[:, 0], found[:, 1:]
    drift = 1 - (english * anchors).sum(-1).mean()
    return drift / 4 + 2 * (1 - (others * english.detach()[:, None]).sum(-1).mean())


def _contrast(found: Tensor, labels: Tensor) -> Tensor:
    """Pull each wording towards its problem's others, and away from the rest of its category.

    SAME_PROBLEM competes as one more neighbour, so the same cosine parts problems in any category.
    """
    others = ~torch.eye(len(labels), dtype=torch.bool)
    same = (labels[:, None] == labels) & others
    margins = (found @ found.T - SAME_PROBLEM) / _TEMPERATURE
    zero = margins.new_zeros(len(labels), 1)
    too_near = torch.cat((margins.masked_fill(same | ~others, -1e4), zero), 1).logsumexp(1)
    too_far = torch.cat(((-margins).masked_fill(~same, -1e4), zero), 1).logsumexp(1)
    return (too_near + too_far).mean()


def cluster(found: Tensor, least: float = SAME_PROBLEM) -> Tensor:
    """Return each vector's group by average linkage: join the two nearest, until none are near."""
    groups = torch.arange(len(found))
    means, alive = found.clone(), torch.ones(len(found), dtype=torch.bool)
    near = (found @ found.T).fill_diagonal_(-1)
    while near.max() >= least:
        a, b = divmod(int(near.argmax()), len(found))
        groups[groups == b], alive[b] = a, False
        means[a] = found[groups == a].mean(0)
        near[a] = near[:, a] = (means @ means[a]).masked_fill(~alive, -1)
        near[b] = near[:, b] = near[a, a] = -1
    return groups


def score_vectors(
    embed: Embed, encoder: Encoder, lists: Sequence[Problems], least: float = SAME_PROBLEM
) -> dict[str, float]:
    """Return mean percentages over the lists.

    Precision is the share of a complaint's cluster that has its problem, and recall the share of
    its problem that is in its cluster (B-cubed). Purity is for the five largest clusters: the
    share that has the cluster's commonest problem.
    """
    rows = []
    for problems in lists:
        labels = torch.tensor(problems.labels)
        groups = cluster(vectors(embed, encoder, problems.wordings), least)
        same, together = labels[:, None] == labels, groups[:, None] == groups
        both = (same & together).sum(1)
        precision, recall = (float((both / each.sum(1)).mean()) for each in (together, same))
        largest = [labels[groups == g] for g in groups.bincount().argsort(descending=True)[:5]]
        right = sum(int(members.bincount(minlength=1).max()) for members in largest)
        purity = right / sum(map(len, largest))
        rows.append((precision, recall, 2 * precision * recall / (precision + recall), purity))
    names = "precision", "recall", "f1", "purity"
    return {name: round(100 * fmean(row[i] for row in rows), 1) for i, name in enumerate(names)}
