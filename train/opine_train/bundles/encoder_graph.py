"""Writes a BERT or a RoBERTa as ONNX nodes, for BDTF's graph and for that of the vectors."""

import onnx
from onnx import TensorProto, helper
from transformers import PretrainedConfig

from .layers import Layers


def check_encoder(config: PretrainedConfig) -> None:
    """Refuse an encoder that cannot be exported, before hours go into training it."""
    if config.model_type not in ("bert", "roberta") or config.hidden_act != "gelu":
        raise ValueError(f"the encoder must be a BERT or a RoBERTa, not {config.model_type}")


def encode(g: Layers, config: PretrainedConfig, module: str, rows: str = "") -> str:
    """Return the vector of each token, or of those at the places in rows: (batch, n, hidden).

    module leads the names of the weights. Both encoders read BDTF's word embeddings.
    """
    name, epsilon = f"{module}.embeddings", config.layer_norm_eps
    first = g.constant(config.pad_token_id + 1 if config.model_type == "roberta" else 0)
    length = g.size("token_ids", 1)
    positions = g.op(
        "Add",
        g.stored(f"{name}.position_embeddings.weight"),
        g.pick(g.stored(f"{name}.token_type_embeddings.weight"), 0, 0),
    )
    places = g.op("Range", first, g.op("Add", first, length), g.constant(1))
    positions = g.op("Gather", positions, g.unsqueeze(places, 1 - g.token_axis))
    ids = "token_ids" if g.token_axis else g.op("Transpose", "token_ids")
    x = g.op("Add", g.embedding(ids, "encoder.embeddings.word_embeddings"), positions)
    x = g.norm(g.narrow(x), f"{name}.LayerNorm", epsilon)

    attended = g.attended("token_counts", length)
    for i in range(config.num_hidden_layers):
        name = f"{module}.encoder.layer.{i}"
        x = g.attention(x, attended, f"{name}.attention", config.num_attention_heads, epsilon)
        if i == config.num_hidden_layers - 1:
            x = x if g.token_axis else g.op("Transpose", x, perm=[1, 0, 2])
            x = g.take(x, rows) if rows else x  # No other token is looked at again.
        y = g.op("Gelu", g.linear(x, f"{name}.intermediate.dense"))
        x = g.output(y, x, f"{name}.output", epsilon)
    return x


def build_vectors_graph(g: Layers, config: PretrainedConfig) -> onnx.ModelProto:
    """Write the Embedder, step for step as embedder.py computes it."""
    tokens = encode(g, config, "embedder.encoder")
    places = g.op("Range", g.constant(0), g.size("token_ids", 1), g.constant(1))
    real = g.op("Less", places, g.unsqueeze("token_counts", 1, 2))
    total = g.op("MatMul", g.op("Cast", real, to=TensorProto.FLOAT), tokens)
    g.op("LpNormalization", g.op("Flatten", total), axis=1, name="vectors")
    value = helper.make_tensor_value_info
    return g.model(
        [
            value("token_ids", TensorProto.INT64, ["batch", "tokens"]),
            value("token_counts", TensorProto.INT64, ["batch"]),
        ],
        [value("vectors", TensorProto.FLOAT, ["batch", config.hidden_size])],
    )
