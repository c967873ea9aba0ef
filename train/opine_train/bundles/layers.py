"""Writes single layers as ONNX nodes, in fp32. int8.py and fp16.py have each device's own forms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ..network.model import MASKED
from .weights import SCALE

Precision = Literal["int8", "fp16", "fp32"]

EPSILON = 1e-5
"""That of PyTorch's LayerNorm, and so of the table's."""

_MICROSOFT = "com.microsoft"
_MICROSOFT_OPS = """
    Attention FusedMatMul Gelu MatMulIntegerToFloat NhwcMaxPool QLinearConv SkipLayerNormalization
""".split()


@dataclass(frozen=True)
class Grid:
    """Names the tensors that say how large a batch's tables are."""

    side: str
    """The number of rows in a table: (1)."""
    index: str
    """Counts those rows: (side)."""
    used: str
    """The rows that are not padding: (batch, side)."""
    real: str
    """The cells that are not padding: (batch, side, side)."""


class Layers:
    """Collects nodes. Methods take and return the names of tensors.

    Weights stay in the shared file, in PyTorch's layout. The casts, scales and transposes
    that follow them are constant, so ONNX Runtime folds them as it loads.

    A tensor's shape is known only on the host. So a number from `size` may bound a Range or a
    Slice, but a GPU would need a copy of it, in every batch, for any arithmetic with a tensor.
    """

    token_axis = 1
    """Of the encoder's tensors. The other of the first two axes counts sentences."""

    def __init__(self, stored: Mapping[str, TensorProto]) -> None:
        self._stored = stored
        self._nodes: list[onnx.NodeProto] = []
        self._initializers: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        output = name or f"{kind}_{len(self._nodes)}"
        domain = _MICROSOFT if kind in _MICROSOFT_OPS else None
        self._nodes.append(
            helper.make_node(kind, inputs, [output], name=output, domain=domain, **attributes)
        )
        return output

    def top(self, scores: str, k: str) -> tuple[str, str]:
        """Return the k largest along the last axis, and their indexes."""
        outputs = f"top_{len(self._nodes)}", f"top_index_{len(self._nodes)}"
        self._nodes.append(helper.make_node("TopK", [scores, k], outputs))
        return outputs

    def split(self, x: str, parts: int, axis: int) -> list[str]:
        """Cut a tensor into equal parts, which keep the axis."""
        outputs = [f"split_{len(self._nodes)}_{i}" for i in range(parts)]
        self._nodes.append(helper.make_node("Split", [x], outputs, axis=axis))
        return outputs

    def constant(self, value: Any, dtype: type[np.generic] = np.int64) -> str:
        name = f"constant_{len(self._initializers)}"
        self._initializers[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape))

    def unsqueeze(self, x: str, *axes: int) -> str:
        return self.op("Unsqueeze", x, self.constant(axes))

    def pick(self, x: str, index: int, axis: int) -> str:
        return self.op("Gather", x, self.constant(index), axis=axis)

    def size(self, x: str, axis: int) -> str:
        """Return the length of an axis, as a number on the host."""
        return self.pick(self.op("Shape", x), axis, 0)

    def grid(self, word_tokens: str, word_counts: str) -> Grid:
        size, one = self.size(word_tokens, 1), self.constant(1)
        index = self.op("Range", self.constant(0), size, one)
        used = self.op("Less", index, self.unsqueeze(word_counts, 1))
        real = self.op("And", self.unsqueeze(used, 2), self.unsqueeze(used, 1))
        # A Range of one number brings that number to the device without a copy.
        return Grid(self.op("Range", size, self.op("Add", size, one), one), index, used, real)

    def take(self, rows: str, indexes: str) -> str:
        """Pick rows (batch, n, width) by indexes (batch, k), each within its own sentence.

        It is a plain Gather over the whole batch, which every device has a fast kernel for.
        """
        n = self.size(rows, 1)
        starts = self.op("Range", self.constant(0), self.op("Mul", self.size(rows, 0), n), n)
        starts = self.unsqueeze(starts, 1)
        return self.op("Gather", self.op("Flatten", rows, axis=2), self.op("Add", indexes, starts))

    def masked(self, scores: str, keep: str) -> str:
        return self.op("Where", keep, scores, self.constant(MASKED, np.float32))

    def stack(self, *parts: str) -> str:
        """Join tensors (batch, n) along a new last axis."""
        return self.op("Concat", *(self.unsqueeze(part, 2) for part in parts), axis=2)

    def narrow(self, x: str) -> str:
        """Cast from fp32 to the graph's floating type."""
        return x

    def widen(self, x: str) -> str:
        """Cast from the graph's floating type to fp32."""
        return x

    def stored(self, name: str) -> str:
        self._initializers[name] = self._stored[name]
        return name

    def embedding(self, ids: str, name: str) -> str:
        """Look rows up in fp32. The table itself stays in int8."""
        rows = self.op("Gather", self.stored(f"{name}.weight"), ids)
        scales = self.op("Gather", self.stored(f"{name}.weight{SCALE}"), ids)
        return self.op(
            "Mul", self.op("Cast", rows, to=TensorProto.FLOAT), self.unsqueeze(scales, -1)
        )

    def norm(self, x: str, name: str, epsilon: float = EPSILON) -> str:
        return self.op("LayerNormalization", x, *self._norm_weights(name), axis=-1, epsilon=epsilon)

    def linear_fp32(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", self.stored(f"{name}.weight")))
        return self.op("Add", product, self.stored(f"{name}.bias"))

    def linear(self, x: str, name: str) -> str:
        weight, bias = self._matrix([name])
        return self.op("Add", self.op("MatMul", x, weight), bias)

    def output(self, x: str, residual: str, name: str, epsilon: float) -> str:
        """The end of each half of an encoder's layer: a linear layer, the residual and a norm."""
        x = self.op("Add", self.linear(x, f"{name}.dense"), residual)
        return self.norm(x, f"{name}.LayerNorm", epsilon)

    def attended(self, token_counts: str, length: str) -> str:
        """Return what `attention` needs to pass over the padding."""
        return self.op("Cast", token_counts, to=TensorProto.INT32)

    def attention(self, x: str, attended: str, name: str, heads: int, epsilon: float) -> str:
        """Self-attention with its `output`."""
        weight, bias = self._matrix([f"{name}.self.{part}" for part in ("query", "key", "value")])
        y = self.op("Attention", x, weight, bias, attended, num_heads=heads)
        return self.output(y, x, f"{name}.output", epsilon)

    def conv_1x1(self, cells: str, name: str) -> str:
        """A linear layer on each cell of the table, and its norm."""
        return self.norm(self.linear(cells, name), f"{name}_norm")

    def conv_3x3(self, cells: str, grid: Grid, name: str) -> str:
        """ReLU, zeros in the padding, a 3x3 convolution and its norm. Channels come last."""
        x = self.op("Transpose", self._rectified(cells, grid), perm=[0, 3, 1, 2])
        weight, bias = self._float(f"{name}.weight"), self._float(f"{name}.bias")
        x = self.op("Conv", x, weight, bias, kernel_shape=[3, 3], pads=[1, 1, 1, 1])
        return self.norm(self.op("Transpose", x, perm=[0, 2, 3, 1]), f"{name}_norm")

    def maximum(self, cells: str, at: str, count: int, width: int) -> str:
        """Return the maximum of each run of count cells that at picks: (runs, width)."""
        picked = self.reshape(self.take(cells, at), -1, count, width)
        return self.op("ReduceMax", picked, axes=[1], keepdims=0)

    def model(
        self, inputs: Sequence[onnx.ValueInfoProto], outputs: Sequence[onnx.ValueInfoProto]
    ) -> onnx.ModelProto:
        initializers = list(self._initializers.values())
        graph = helper.make_graph(self._nodes, "bdtf", inputs, outputs, initializers)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8, producer_name="opine")

    def _norm_weights(self, name: str) -> tuple[str, str]:
        return self._float(f"{name}.weight"), self._float(f"{name}.bias")

    def _rectified(self, cells: str, grid: Grid) -> str:
        real = self.narrow(self.op("Cast", grid.real, to=TensorProto.FLOAT))
        return self.op("Mul", self.op("Relu", cells), self.unsqueeze(real, 3))

    def _float(self, name: str) -> str:
        weight = self.stored(name)
        if name + SCALE in self._stored:
            # The product is in fp32 because a Mul in fp16 is not folded.
            axes = range(1, len(self._stored[name].dims))
            scales = self.unsqueeze(self.stored(name + SCALE), *axes)
            weight = self.op("Mul", self.op("Cast", weight, to=TensorProto.FLOAT), scales)
        return self.narrow(weight)

    def _matrix(self, names: Sequence[str]) -> tuple[str, str]:
        """Return the weight and bias of linear layers that stand side by side."""
        weight = self._join([self._float(f"{name}.weight") for name in names])
        return self.op("Transpose", weight), self._join([self._float(f"{n}.bias") for n in names])

    def _join(self, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else self.op("Concat", *parts, axis=0)
