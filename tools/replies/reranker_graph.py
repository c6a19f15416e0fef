"""The cross-encoder's network as ONNX with no weights in it. kg/text/reranker.py supplies them when it loads."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from kg.text.reranker import HEADS, LAYERS, prepared_weights


def write_graph(path: Path) -> None:
    nodes: list[onnx.NodeProto] = []

    def apply(operator: str, *inputs: str, own: bool = True, **attributes: Any) -> str:
        name = f"value{len(nodes)}"
        nodes.append(helper.make_node(operator, inputs, [name], domain="" if own else "com.microsoft", **attributes))
        return name

    def linear(value: str, name: str) -> str:
        return apply("DynamicQuantizeMatMul", value, f"{name}.weight", f"{name}.scale", "", f"{name}.bias", own=False)

    def normalised(value: str, skip: str, name: str) -> str:
        return apply("LayerNormalization", apply("Add", value, skip), f"{name}.weight", f"{name}.bias", epsilon=1e-12)

    words, places, sides = (
        apply("Gather", f"embeddings.{table}_embeddings.weight", index)
        for table, index in (("word", "ids"), ("position", "positions"), ("token_type", "sides"))
    )
    value = normalised(apply("Cast", words, to=TensorProto.FLOAT), apply("Add", places, sides), "embeddings.LayerNorm")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        projected = (linear(value, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = apply("MultiHeadAttention", *projected, own=False, num_heads=HEADS)
        value = normalised(
            linear(attended, f"{layer}.attention.output.dense"), value, f"{layer}.attention.output.LayerNorm"
        )
        wide = apply("Gelu", linear(value, f"{layer}.intermediate.dense"), own=False)
        value = normalised(linear(wide, f"{layer}.output.dense"), value, f"{layer}.output.LayerNorm")
    score = linear(apply("Tanh", linear(apply("Gather", value, "first", axis=1), "pooler.dense")), "classifier")
    absent = [_absent(name, array) for name, array in prepared_weights().items()]
    graph = helper.make_graph(
        nodes,
        "cross-encoder",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("ids", "positions", "sides")
        ],
        [helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1])],
        [*absent, numpy_helper.from_array(np.array(0, np.int64), "first")],
    )
    operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    path.write_bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())


def _absent(name: str, array: np.ndarray) -> TensorProto:
    tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="supplied")
    return tensor
