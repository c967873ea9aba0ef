"""The layers in int8, each in the form that ONNX Runtime's CPU kernels run fastest."""

from collections.abc import Mapping

import numpy as np
from onnx import TensorProto

from .layers import Grid, Layers
from .scales import OUTPUT, Scale
from .weights import SCALE


class Int8(Layers):
    # With tokens first, each head's matrices lie at even strides and need no transposing.
    token_axis = 0

    def __init__(self, stored: Mapping[str, TensorProto], scales: Mapping[str, Scale]) -> None:
        super().__init__(stored)
        self._scales = scales

    def linear(self, x: str, name: str) -> str:
        if name not in self._scales:
            return super().linear(x, name)
        return self._product(self._quantize(x, name), name, name)

    def attended(self, token_counts: str, length: str) -> str:
        places = self.op("Range", self.constant(0), length, self.constant(1))
        keep = self.op("Less", places, self.unsqueeze(token_counts, 1, 2, 3))
        penalties = self.masked(self.constant(0, np.float32), keep)
        # Spread over a whole square, they are added in long runs.
        square = self.op("Mul", length, self.constant([1, 1]))
        return self.op("Expand", penalties, square)

    def attention(self, x: str, attended: str, name: str, heads: int, epsilon: float) -> str:
        size = self._stored[f"{name}.self.query.weight"].dims[0] // heads
        scale = f"{name}.self.query"
        y = self._quantize(x, scale)
        query, key, value = (
            self.reshape(self._product(y, scale, f"{name}.self.{part}"), 0, 0, heads, size)
            for part in ("query", "key", "value")
        )
        scores = self.op(
            "FusedMatMul", query, key, transBatchA=1, transBatchB=1, transB=1, alpha=size**-0.5
        )
        shares = self.op("Softmax", self.op("Add", scores, attended))
        dense = f"{name}.output.dense"
        y = self._quantize(self.op("FusedMatMul", shares, value, transBatchB=1), dense)
        y = self.reshape(self.op("Transpose", y, perm=[2, 0, 1, 3]), 0, 0, -1)
        y = self.op("Add", self._product(y, dense, dense), x)
        return self.norm(y, f"{name}.output.LayerNorm", epsilon)

    def conv_3x3(self, cells: str, grid: Grid, name: str) -> str:
        # The scale starts at zero, so rounding to it is the ReLU.
        ceiling = self.op("Where", grid.real, *(self.constant(n, np.uint8) for n in (255, 0)))
        x = self.op("Min", self._quantize(cells, name), self.unsqueeze(ceiling, 3))
        step, zero = self._scale(name)
        steps = self.stored(f"{name}.weight{SCALE}")
        bias = self.op("Div", self.stored(f"{name}.bias"), self.op("Mul", steps, step))
        bias = self.op("Cast", self.op("Round", bias), to=TensorProto.INT32)
        weight = self.stored(f"{name}.weight"), steps, self.constant(0, np.int8)
        output = self._scale(name + OUTPUT)
        inputs = x, step, zero, *weight, *output, bias
        x = self.op("QLinearConv", *inputs, channels_last=1, kernel_shape=[3, 3], pads=[1] * 4)
        return self.norm(self.op("DequantizeLinear", x, *output), f"{name}_norm")

    def maximum(self, cells: str, at: str, count: int, width: int) -> str:
        picked = self.reshape(self.take(self._quantize(cells, "region"), at), -1, count, width)
        most = self.op("NhwcMaxPool", picked, kernel_shape=[count])
        return self.op("DequantizeLinear", most, *self._scale("region"))

    def _product(self, x: str, scale: str, name: str) -> str:
        """A linear layer to fp32, from bytes that were rounded at the named scale."""
        step, zero = self._scale(scale)
        weight = self.op("Transpose", self.stored(f"{name}.weight"))
        steps, bias = self.stored(f"{name}.weight{SCALE}"), self.stored(f"{name}.bias")
        return self.op("MatMulIntegerToFloat", x, weight, step, steps, zero, "", bias)

    def _scale(self, name: str) -> tuple[str, str]:
        scale = self._scales[name]
        return self.constant(scale.step, np.float32), self.constant(scale.zero, np.uint8)

    def _quantize(self, x: str, name: str) -> str:
        return self.op("QuantizeLinear", x, *self._scale(name))
