"""ESM-2 as an ONNX graph that returns only what concerns the cysteines.

With T tokens, n cysteines, S = 3n sites and R tokens that belong to a site:

- inputs: `tokens` (1, T), `cysteines` (n), `rows` (R), `pooling` (T, S), `row_pooling` (S, R)
- `embeddings` (n, read layers × width) and `mean` (width), the last layer's mean over tokens
- `attention` (attention layers × heads, S, S): attention summed from each site to each site

The full attention matrices exist only inside onnxruntime's fused operator; the rows that are read
are computed again beside it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from dislocate.encoder.catalogue import LONGEST_WINDOW, PROBE_FILE, Encoder
from dislocate.encoder.tokens import rotary_tables

Tensors = Callable[[str], NDArray[np.float32]]
"""Looks up a parameter by its name in the published checkpoint."""

WEIGHTS_FILE = "weights.bin"
_PROBE = """<ir_version: 9, opset_import: ["" : 20]>
probe (uint8[16, 16] a, int8[16, 16] b) => (int32[16, 16] c) { c = MatMulInteger(a, b) }"""
_CONTRIB = "com.microsoft"
_TOKEN_DROPOUT = 0.88
"""ESM-2 scales its embeddings by the share of tokens that pre-training left unmasked."""


class _Builder:
    """Collects nodes, and streams matrices to a file so that few are in memory at once."""

    def __init__(self, tensors: Tensors, weights: BinaryIO, quantize: bool) -> None:
        self.tensors, self.weights, self.quantize = tensors, weights, quantize
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, value: NDArray[Any], name: str = "") -> str:
        name = name or f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, dtype=np.int64))

    def matrix(self, value: NDArray[Any], name: str) -> str:
        kind = helper.np_dtype_to_tensor_dtype(value.dtype)
        tensor = TensorProto(name=name, dims=value.shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": WEIGHTS_FILE, "offset": self.weights.tell(), "length": value.nbytes}
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self.weights.write(value.tobytes())
        self.constants.append(tensor)
        return name

    def norm(self, x: str, name: str) -> str:
        parameters = (self.constant(self.tensors(n), n) for n in (f"{name}.weight", f"{name}.bias"))
        return self.node("LayerNormalization", x, *parameters, epsilon=1e-5)

    def linear(self, x: str, name: str) -> str:
        """Symmetric int8 weights, scaled for each output; inputs are quantised as they come."""
        weight = self.tensors(f"{name}.weight").T
        bias = self.constant(self.tensors(f"{name}.bias"), f"{name}.bias")
        if not self.quantize:
            return self.node("Add", self.node("MatMul", x, self.matrix(weight, name)), bias)
        scale = np.maximum(abs(weight).max(axis=0), 1e-12) / 127
        levels = self.matrix(np.rint(weight / scale).astype(np.int8), f"{name}.weight")
        scales = self.constant(scale, f"{name}.scale")
        return self.node("DynamicQuantizeMatMul", x, levels, scales, "", bias, domain=_CONTRIB)


def write_graph(encoder: Encoder, tensors: Tensors, path: Path, *, quantize: bool = True) -> None:
    """Write the graph to `path` and its matrices and the probe beside it."""
    onnx.save(onnx.parser.parse_model(_PROBE), path.with_name(PROBE_FILE))
    with (path.parent / WEIGHTS_FILE).open("wb") as weights:
        graph = _Builder(tensors, weights, quantize)
        _stack(graph, encoder)
    inputs: dict[str, tuple[int, list[int | str]]] = {
        "tokens": (TensorProto.INT64, [1, "T"]),
        "cysteines": (TensorProto.INT64, ["n"]),
        "rows": (TensorProto.INT64, ["R"]),
        "pooling": (TensorProto.FLOAT, ["T", "S"]),
        "row_pooling": (TensorProto.FLOAT, ["S", "R"]),
    }
    outputs = ("embeddings", "mean", "attention")
    body = helper.make_graph(
        graph.nodes,
        f"esm2-{encoder.name}",
        [helper.make_tensor_value_info(name, *kind) for name, kind in inputs.items()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        graph.constants,
    )
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
    path.write_bytes(
        helper.make_model(body, opset_imports=opsets, ir_version=9).SerializeToString()
    )


def _stack(graph: _Builder, encoder: Encoder) -> None:
    cosines, sines = rotary_tables(LONGEST_WINDOW + 2, encoder.width // encoder.heads)
    graph.constant(cosines, "cosines")
    graph.constant(sines, "sines")
    table = graph.tensors("embeddings.word_embeddings.weight") * np.float32(_TOKEN_DROPOUT)
    x = graph.node("Gather", graph.constant(table, "token_table"), "tokens")
    embeddings, attention = [], []
    for layer in range(1, encoder.layers + 1):
        x, query, key = _layer(graph, encoder, x, f"encoder.layer.{layer - 1}")
        if layer in encoder.attention_layers:
            attention.append(_pooled_attention(graph, encoder, query, key))
        if layer == encoder.layers:
            x = graph.norm(x, "encoder.emb_layer_norm_after")
        if layer in encoder.read_layers:
            embeddings.append(graph.node("Gather", x, "cysteines", axis=1))
    joined = graph.node("Concat", *embeddings, axis=2)
    graph.node("Squeeze", joined, graph.integers(0), name="embeddings")
    graph.node("ReduceMean", x, graph.integers(0, 1), keepdims=0, name="mean")
    stacked = graph.node("Concat", *attention, axis=1)
    graph.node("Squeeze", stacked, graph.integers(0), name="attention")


def _layer(graph: _Builder, encoder: Encoder, x: str, name: str) -> tuple[str, str, str]:
    """One transformer layer: its output, and its rotated queries and keys."""
    normed = graph.norm(x, f"{name}.attention.LayerNorm")
    query, key, value = (
        graph.linear(normed, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
    )
    rotary = (graph.integers(0), "cosines", "sines")
    query, key = (graph.node("RotaryEmbedding", y, *rotary, domain=_CONTRIB) for y in (query, key))
    mixed = graph.node(
        "MultiHeadAttention", query, key, value, num_heads=encoder.heads, domain=_CONTRIB
    )
    x = graph.node("Add", x, graph.linear(mixed, f"{name}.attention.output.dense"))
    inner = graph.linear(graph.norm(x, f"{name}.LayerNorm"), f"{name}.intermediate.dense")
    outer = graph.linear(graph.node("Gelu", inner), f"{name}.output.dense")
    return graph.node("Add", x, outer), query, key


def _pooled_attention(graph: _Builder, encoder: Encoder, query: str, key: str) -> str:
    """Shape (1, heads, S, S)."""

    def by_head(y: str) -> str:
        split = graph.node("Reshape", y, graph.integers(0, 0, encoder.heads, -1))
        return graph.node("Transpose", split, perm=[0, 2, 1, 3])

    scores = graph.node(
        "FusedMatMul",
        by_head(graph.node("Gather", query, "rows", axis=1)),
        by_head(key),
        transB=1,
        alpha=(encoder.width // encoder.heads) ** -0.5,
        domain=_CONTRIB,
    )
    to_sites = graph.node("MatMul", graph.node("Softmax", scores), "pooling")
    return graph.node("MatMul", "row_pooling", to_sites)
