"""Cuts the vocabulary of a multilingual encoder down to what some languages need.

Four fifths of such an encoder's weights are its word pieces, and most of those are of other
scripts. Text is put in lower case, which spares the pieces with capitals and reads a review in
capitals like any other.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex
import torch
from tokenizers import Tokenizer
from transformers import PreTrainedModel

from .encoding import Encoder, SpecialTokens

_WESTERN = regex.compile(r"▁?[a-zß-öø-ÿœ]+")
_ONE_CHARACTER = regex.compile(r"▁?[\p{Latin}\p{P}\p{N}\p{Sc}\p{Emoji_Presentation}]?")


def in_lower_case(encoder: Encoder) -> Encoder:
    spec = json.loads(encoder.tokenizer.to_str())
    spec["normalizer"]["normalizers"].append({"type": "Lowercase"})
    return replace(encoder, tokenizer=Tokenizer.from_str(json.dumps(spec)))


def cut_vocabulary(
    pretrained: PreTrainedModel, encoder: Encoder, texts: Sequence[str], size: int
) -> Encoder:
    """Keep so many pieces of a unigram tokenizer, and their embeddings in the model.

    The pieces that the texts use come first, then single characters, so that any word can be spelt,
    and then the commonest other pieces in western letters.
    """
    spec = json.loads(encoder.tokenizer.to_str())
    pieces, special = spec["model"]["vocab"], encoder.special
    encoded = encoder.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
    uses = Counter(i for each in encoded for i in each.ids)
    needed = {*vars(special).values(), spec["model"]["unk_id"]}

    def worth(i: int) -> tuple[bool, bool, bool, bool, float]:
        piece, likelihood = pieces[i]
        single = piece == piece.lower() and bool(_ONE_CHARACTER.fullmatch(piece))
        return i in needed, i in uses, single, bool(_WESTERN.fullmatch(piece)), likelihood

    kept = sorted(sorted(range(len(pieces)), key=worth, reverse=True)[:size])
    new_id = {old: new for new, old in enumerate(kept)}
    spec["model"].update(vocab=[pieces[i] for i in kept], unk_id=new_id[spec["model"]["unk_id"]])
    spec["post_processor"] = None
    rows = pretrained.get_input_embeddings().get_parameter("weight")[kept]
    embeddings = torch.nn.Embedding(len(kept), rows.shape[1], _weight=rows.detach())
    pretrained.set_input_embeddings(embeddings)
    pretrained.config.vocab_size = len(kept)
    return Encoder(
        Tokenizer.from_str(json.dumps(spec)),
        SpecialTokens(**{name: new_id[i] for name, i in vars(special).items()}),
        encoder.sizes,
    )
