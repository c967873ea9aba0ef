import torch

from opine_train.data.labels import Finding
from opine_train.network.batches import Example
from opine_train.network.loss import narrowed


def test_a_loose_opinion_is_narrowed_to_the_likeliest_run_of_its_own_words():
    finding, overall = Finding((0, 4), (5, 30), "negative"), Finding(None, (31, 40), "negative")
    example = Example(None, {(1, 2, 1, 5): finding, (0, 6, 0, 7): overall}, None, True, True)
    logits = torch.zeros(8, 8, 2)
    logits[1, 3, 0] = logits[1, 4, 1] = 2
    logits[1, 2, 1] = 3  # An end before the best start.
    logits[1, 7] = 9  # Outside the opinion.
    assert narrowed(example, logits).boxes == {(1, 3, 1, 4): finding, (0, 6, 0, 7): overall}
