"""A trained ensemble as an ONNX graph, so that prediction needs no PyTorch."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from dislocate.encoder.catalogue import Encoder
from dislocate.encoder.tokens import SITES
from dislocate.methods.esm.calibration import Opinion
from dislocate.methods.esm.features import CYSTEINE_FEATURES, PAIR_FEATURES
from training.esm.network import Inputs, Network, Shape, log_attention

_HALVED_FROM = 1000
"""Tensors with this many values are stored in half precision, as they were kept after training."""


class OneWindow(nn.Module):
    """From the encoder's outputs and the layout of one window to the members' mean `Opinion`."""

    def __init__(self, encoder: Encoder, weights: Path) -> None:
        super().__init__()
        with np.load(weights) as stored:
            state = {name: torch.from_numpy(values).float() for name, values in stored.items()}
        self.network = Network(encoder, len(state["bond.weight"]), Shape())
        self.network.load_state_dict(state)
        self.eval()

    def forward(
        self, embeddings: Tensor, mean: Tensor, attention: Tensor, ends: Tensor, separation: Tensor
    ) -> tuple[Tensor, Tensor]:
        real = torch.ones_like(ends[:, 0], dtype=torch.bool)
        inputs = embeddings, mean, log_attention(attention), ends, separation, real
        partners, metal = self.network(Inputs(*(each[None] for each in inputs)))
        return partners.mean((0, 1)), metal.mean((0, 1))


def export(encoder: Encoder, weights: Path, path: Path) -> None:
    count, n = 7, torch.export.Dim("n")
    heads = len(encoder.attention_layers) * encoder.heads
    inputs = {
        "embeddings": ((count, encoder.width * len(encoder.read_layers)), {0: n}),
        "mean": ((encoder.width,), {}),
        "attention": ((heads, SITES * count, SITES * count), {1: SITES * n, 2: SITES * n}),
        "ends": ((count, CYSTEINE_FEATURES), {0: n}),
        "separation": ((count, count, PAIR_FEATURES), {0: n, 1: n}),
    }
    program = torch.onnx.export(
        OneWindow(encoder, weights),
        tuple(torch.rand(shape) for shape, _ in inputs.values()),
        input_names=list(inputs),
        output_names=Opinion._fields,
        dynamic_shapes={name: axes for name, (_, axes) in inputs.items()},
        opset_version=20,
        verbose=False,
    )
    assert program is not None
    path.write_bytes(_compact(program.model_proto).SerializeToString())


def _compact(model: onnx.ModelProto) -> onnx.ModelProto:
    """Halve the weights, and drop the exporter's notes, which name files of this machine."""
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    del graph.value_info[:]
    for tensor in graph.initializer:
        values = onnx.numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size >= _HALVED_FROM:
            name = tensor.name
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
    return model
