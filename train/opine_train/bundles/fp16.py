"""The layers in fp16, each in a form that suits ONNX Runtime's CUDA provider."""

from onnx import TensorProto

from .layers import EPSILON, Grid, Layers


class Fp16(Layers):
    def narrow(self, x: str) -> str:
        return self.op("Cast", x, to=TensorProto.FLOAT16)

    def widen(self, x: str) -> str:
        return self.op("Cast", x, to=TensorProto.FLOAT)

    def output(self, x: str, residual: str, name: str, epsilon: float) -> str:
        """One kernel adds the bias and the residual, and normalises."""
        weight, bias = self._matrix([f"{name}.dense"])
        x, norm = self.op("MatMul", x, weight), self._norm_weights(f"{name}.LayerNorm")
        return self.op("SkipLayerNormalization", x, residual, *norm, bias, epsilon=epsilon)

    def conv_1x1(self, cells: str, name: str) -> str:
        weight = self.op("Transpose", self._float(f"{name}.weight"))
        return self._biased_norm(self.op("MatMul", cells, weight), name)

    def conv_3x3(self, cells: str, grid: Grid, name: str) -> str:
        """Lay each cell's nine neighbours side by side, and multiply them by one matrix.

        Conv keeps only the plan of its last shape, so it would make a new one for most batches.
        """
        width = self._stored[f"{name}.weight"].dims[0]
        bordered = self.op("Pad", self._rectified(cells, grid), self.constant([0, 1, 1, 0] * 2))
        near = self.op("Add", self.unsqueeze(grid.index, 1), self.constant(range(3)))
        rows = self.op("Mul", near, self.op("Add", grid.side, self.constant(2)))
        at = self.op("Add", self.unsqueeze(rows, 1, 3), self.unsqueeze(near, 0, 2))
        x = self.op("Gather", self.reshape(bordered, 0, -1, width), at, axis=1)
        weight = self.op("Transpose", self._float(f"{name}.weight"), perm=[2, 3, 1, 0])
        x = self.op("MatMul", self.reshape(x, 0, 0, 0, 9 * width), self.reshape(weight, -1, width))
        return self._biased_norm(x, name)

    def _biased_norm(self, cells: str, name: str) -> str:
        """Add a layer's bias and apply its norm in one kernel, which takes the bias as a residual.

        It spreads a residual only along the first of three axes.
        """
        x = self.reshape(cells, -1, 1, self._stored[f"{name}.bias"].dims[0])
        bias, norm = self._float(f"{name}.bias"), self._norm_weights(f"{name}_norm")
        x = self.op("SkipLayerNormalization", x, self.unsqueeze(bias, 0), *norm, epsilon=EPSILON)
        return self.op("Reshape", x, self.op("Shape", cells))
