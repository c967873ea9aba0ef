"""The BDTF network (Zhang et al., EMNLP 2022) in a slim form. graph.py writes the same as ONNX."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from ..data.labels import SENTIMENTS
from ..settings import MIN_CORNERS, Sizes
from .batches import Inputs
from .embedder import Embedder
from .namer import Namer
from .table import Block, Relations

MASKED = -1e4
"""Below any real score, and within the range of fp16."""

INVALID = len(SENTIMENTS)
"""The class of a rectangle that is no finding."""

UNCALIBRATED = (1.0, 0.0, 0.0, 0.0, 0.0)
"""Weights of the evidence for a rectangle that leave its confidence at 1 - p(invalid)."""


@dataclass(frozen=True)
class Table:
    words: Tensor
    word_counts: Tensor
    cells: Tensor
    corner_logits: Tensor
    """S and E for each cell."""
    eligible: Tensor
    """The cells that can be a corner: neither padding nor in the placeholder's column."""


class Outputs(NamedTuple):
    """For each sentence, its rectangles. The fields are the outputs of a bundle's graphs."""

    boxes: Tensor
    values: Tensor
    """The probability of each sentiment and of INVALID. BDTF.weigh appends the evidence."""
    names: Tensor | None = None
    """The index of the kind and of the category, from a model of findings."""


class BDTF(nn.Module):
    def __init__(self, encoder: PreTrainedModel, sizes: Sizes) -> None:
        super().__init__()
        hidden, width = encoder.config.hidden_size, sizes.table_width
        self.sizes = sizes
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.tagger = nn.Linear(hidden, 6)
        self.relations = Relations(hidden, sizes)
        self.blocks = nn.ModuleList(Block(width) for _ in range(sizes.cnn_blocks))
        self.corners = nn.Linear(width, 2)
        self.region = nn.Linear(3 * width, 2 * width)
        self.classes = nn.Linear(2 * width, INVALID + 1)
        self.namer = Namer(hidden, sizes.namer_width) if sizes.namer_width else None
        self.embedder: Embedder | None = None
        self.calibration = torch.tensor([UNCALIBRATED, UNCALIBRATED])
        """The weights of the evidence, for triplets and for overall opinions."""
        nn.init.constant_(self.corners.bias, -5.0)
        encoder.get_input_embeddings().requires_grad_(False)

    def add_namer(self) -> None:
        """Make a model of opinions ready to learn findings."""
        self.sizes = self.sizes.for_findings()
        self.namer = Namer(self.encoder.config.hidden_size, self.sizes.namer_width)

    def carry(self, embedder: Embedder) -> None:
        """Take an Embedder along into the bundle. The two share their word embeddings."""
        embedder.encoder.set_input_embeddings(self.encoder.get_input_embeddings())
        self.embedder = embedder.requires_grad_(False)

    def embed(self, inputs: Inputs) -> Tensor:
        embedded: Tensor = self.encoder.get_input_embeddings()(inputs.token_ids)
        return embedded

    def read(self, inputs: Inputs, embedded: Tensor) -> Tensor:
        """Encode the tokens, and return a vector for each row of the table."""
        positions = torch.arange(embedded.shape[1], device=embedded.device)
        attended = positions < inputs.token_counts[:, None]
        tokens = self.encoder(inputs_embeds=embedded, attention_mask=attended).last_hidden_state
        return torch.take_along_dim(tokens, inputs.word_tokens[..., None], 1)

    def fill(self, inputs: Inputs, embedded: Tensor) -> Table:
        """Build the table over the words, and score every cell as a corner."""
        words = self.dropout(self.read(inputs, embedded))
        index = torch.arange(words.shape[1], device=words.device)
        used = index < inputs.word_counts[:, None]
        real = used[:, :, None] & used[:, None]
        cells = self.relations(words)
        for block in self.blocks:
            cells = block(cells, real)
        with torch.autocast(cells.device.type, enabled=False):
            corner_logits = self.corners(cells.float())
        eligible = real & (index > 0) & ((index[:, None] > 0) | self.sizes.overall)
        return Table(words, inputs.word_counts, cells, corner_logits, eligible)

    def propose(self, table: Table) -> tuple[Tensor, Tensor, Tensor]:
        """Pair the top S and E corners.

        Return the best rectangles, the scores of their two corners, and which of them are real.
        """
        side, k = table.cells.shape[1], self.sizes.corners
        logits = table.corner_logits.detach().masked_fill(~table.eligible[..., None], MASKED)
        scores, cells = logits.flatten(1, 2).transpose(1, 2).topk(k)
        if share := self.sizes.corner_share:
            kept = (share * table.eligible[:, 1].sum(1)).long().clamp(min=MIN_CORNERS)
            beyond = torch.arange(k, device=kept.device) >= kept[:, None, None]
            scores = scores.masked_fill(beyond, MASKED)
        start, end = cells[:, 0, :, None].expand(-1, k, k), cells[:, 1, None].expand(-1, k, k)
        boxes = torch.stack((start // side, start % side, end // side, end % side), -1)
        top, left, bottom, right = boxes.unbind(-1)
        proper = (top <= bottom) & (left <= right) & ((top > 0) | (bottom == 0))
        joint = (scores[:, 0, :, None] + scores[:, 1, None]).masked_fill(~proper, MASKED)
        best, chosen = joint.flatten(1).topk(self.sizes.regions)
        boxes = torch.take_along_dim(boxes.flatten(1, 2), chosen[..., None], 1)
        corners = scores[:, 0].gather(1, chosen // k), scores[:, 1].gather(1, chosen % k)
        return boxes, torch.stack(corners, -1), best > MASKED / 2

    def classify(self, table: Table, owners: Tensor, boxes: Tensor) -> Tensor:
        """Return class logits for rectangles, each in the table that owners names."""
        side, samples = table.cells.shape[1], self.sizes.region_samples
        steps = torch.arange(samples, device=boxes.device)[:, None]
        first, last = boxes[:, None, :2], boxes[:, None, 2:]
        rows, columns = (first + (last - first) * steps // (samples - 1)).unbind(-1)
        at = ((owners[:, None] * side + rows) * side)[:, :, None] + columns[:, None]
        sampled = table.cells.flatten(0, 2).index_select(0, at.flatten())
        sampled = sampled.view(len(boxes), samples * samples, self.sizes.table_width)
        features = torch.cat((sampled[:, 0], sampled[:, -1], sampled.max(1).values), -1)
        logits: Tensor = self.classes(functional.gelu(self.region(features)))
        return logits.float()

    def weigh(self, inputs: Inputs) -> Outputs:
        """Return rectangles, each with its evidence after its four class probabilities.

        The evidence is the classifier's log-odds of a triplet, the log-probability of both corners,
        the sum of their scores, the log-probability of the likeliest sentiment, and a one.
        """
        table = self.fill(inputs, self.embed(inputs))
        boxes, corners, real = self.propose(table)
        logits = torch.zeros(*real.shape, INVALID + 1, device=real.device)
        logits[real] = self.classify(table, real.nonzero()[:, 0], boxes[real])
        sentiments = logits[..., :INVALID].softmax(-1)
        evidence = torch.stack(
            (
                logits[..., :INVALID].logsumexp(-1) - logits[..., INVALID],
                functional.logsigmoid(corners).sum(-1),
                corners.sum(-1),
                sentiments.amax(-1).log(),
                torch.ones_like(real),
            ),
            -1,
        )
        weights = self.calibration.to(real.device)[(boxes[..., 0] == 0).long()]
        confidence = ((evidence * weights).sum(-1).sigmoid() * real)[..., None]
        values = torch.cat((sentiments * confidence, 1 - confidence, evidence), -1)
        if not self.namer:
            return Outputs(boxes, values)
        kinds, categories = self.namer(table.words, table.word_counts, boxes)
        return Outputs(boxes, values, torch.stack((kinds.argmax(-1), categories.argmax(-1)), -1))

    def forward(self, inputs: Inputs) -> Outputs:
        """Return what the graphs do."""
        outputs = self.weigh(inputs)
        return outputs._replace(values=outputs.values[..., : INVALID + 1])
