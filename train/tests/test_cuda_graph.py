"""The fp16 graph keeps to the forms that do not stall a GPU. No GPU is needed to see that."""

from collections import Counter

import onnx
import pytest
from conftest import ROOT
from onnx import GraphProto

# The inputs that ONNX Runtime's CUDA kernels read from the host's memory.
READ_ON_HOST = {"Range": (0, 1, 2), "Reshape": (1,), "Slice": (1, 2, 3)}


@pytest.fixture(params=["builtin", "multilingual", "newly exported"])
def graph(request: pytest.FixtureRequest) -> GraphProto:
    folder = ROOT / "infer" / request.param
    if request.param == "newly exported":
        folder = request.getfixturevalue("toy_bundle")
    return onnx.load(folder / "fp16.onnx", load_external_data=False).graph


def test_no_number_from_a_shape_has_to_be_copied_to_the_device(graph: GraphProto) -> None:
    constants = {tensor.name for tensor in graph.initializer}
    on_host: set[str] = set()
    copies = []
    for node in graph.node:
        read = READ_ON_HOST.get(node.op_type, ())
        others = {name for i, name in enumerate(node.input) if i not in read}
        if node.op_type == "Shape" or (others & on_host and others <= on_host | constants):
            on_host.update(node.output)
        elif others & on_host:
            copies.append(node.name)
    assert on_host
    assert copies == []


def test_there_is_no_conv_and_only_the_embeddings_norm_stands_alone(graph: GraphProto) -> None:
    count = Counter(node.op_type for node in graph.node)
    assert (count["Conv"], count["LayerNormalization"]) == (0, 1)
    assert count["SkipLayerNormalization"] == 2 * count["Attention"] + 6
