"""The prepared encoder graph, replayed in PyTorch so that a GPU can encode the training set.

It reads the graph's own int8 weights and quantises each protein's activations as onnxruntime does,
so the network is trained on the rounding noise that it will meet.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from dislocate.encoder.catalogue import Encoder
from dislocate.encoder.tokens import PAD, SITES, cysteine_tokens, site_pooling, tokenize

_ALIGNMENT = 16
"""Tensor cores are much slower on odd sizes."""


class BatchEncoder:
    def __init__(self, encoder: Encoder, graph: Path, device: torch.device) -> None:
        self.encoder, self.device = encoder, device
        self.dtype = torch.float16 if device.type == "cuda" else torch.float32
        stored = {
            tensor.name: torch.from_numpy(onnx.numpy_helper.to_array(tensor).copy()).to(device)
            for tensor in onnx.load(graph).graph.initializer
        }
        self.weights = {}
        # cuDNN's attention would plan anew for each batch shape.
        torch.backends.cuda.enable_cudnn_sdp(False)
        for name, tensor in stored.items():
            if tensor.dtype == torch.int8:
                tensor = (tensor * stored[name.replace(".weight", ".scale")]).T.contiguous()
            self.weights[name] = tensor.to(self.dtype)

    @torch.no_grad()
    def __call__(self, sequences: Sequence[str]) -> list[tuple[Tensor, Tensor, Tensor]]:
        """For each sequence, the fields of `dislocate.encoder.session.Encoding`."""
        each = [tokenize(sequence) for sequence in sequences]
        places = [cysteine_tokens(tokens) for tokens in each]
        tokens = pad_sequence([torch.from_numpy(t) for t in each], True, PAD).to(self.device)
        tokens = functional.pad(tokens, (0, -tokens.shape[1] % _ALIGNMENT), value=PAD)
        cysteines = pad_sequence([torch.from_numpy(p) for p in places], True).to(self.device)
        sites = cysteines.shape[1] * SITES
        pools = np.zeros((*tokens.shape, sites + -sites % _ALIGNMENT), np.float32)
        for index, one in enumerate(each):
            pools[index, : len(one), : len(places[index]) * SITES] = site_pooling(one)
        pooling = torch.from_numpy(pools).to(self.device).to(self.dtype)
        real = (tokens != PAD)[..., None]

        x = self.weights["token_table"][tokens]
        embeddings, attention = [], []
        for layer in range(1, self.encoder.layers + 1):
            x, query, key = self._layer(x, f"encoder.layer.{layer - 1}", real)
            if layer in self.encoder.attention_layers:
                attention.append(_pooled_attention(query, key, real, pooling))
            if layer == self.encoder.layers:
                x = self._norm(x, "encoder.emb_layer_norm_after")
            if layer in self.encoder.read_layers:
                embeddings.append(x.take_along_dim(cysteines[..., None], dim=1))
        mean = (x * real).sum(1, dtype=torch.float32) / real.sum(1)
        joined, stacked = torch.cat(embeddings, dim=2), torch.cat(attention, dim=1)
        return [
            (joined[index, :n], mean[index], stacked[index, :, : n * SITES, : n * SITES])
            for index, n in enumerate(map(len, places))
        ]

    def _layer(self, x: Tensor, name: str, real: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        def rounded(y: Tensor) -> Tensor:
            y = y * real
            low, high = y.flatten(1).aminmax(dim=1)
            step = ((high.clamp(min=0) - low.clamp(max=0)) / 255)[:, None, None]
            return y.div_(step).round_().mul_(step)

        def linear(y: Tensor, part: str) -> Tensor:
            parameters = (self.weights[f"{name}.{part}.{kind}"] for kind in ("weight", "bias"))
            return functional.linear(y, *parameters)

        normed = rounded(self._norm(x, f"{name}.attention.LayerNorm"))
        query, key, value = (
            linear(normed, f"attention.self.{part}")
            .unflatten(2, (self.encoder.heads, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        query, key = self._rotate(query), self._rotate(key)
        mixed = functional.scaled_dot_product_attention(query, key, value, real.mT[:, None])
        x = x + linear(rounded(mixed.transpose(1, 2).flatten(2)), "attention.output.dense")
        inner = linear(rounded(self._norm(x, f"{name}.LayerNorm")), "intermediate.dense")
        x = x + linear(rounded(functional.gelu(inner)), "output.dense")
        return x, query, key

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(x, weight.shape, weight, bias)

    def _rotate(self, x: Tensor) -> Tensor:
        cosines, sines = (self.weights[name][: x.shape[2]] for name in ("cosines", "sines"))
        first, second = x.chunk(2, dim=-1)
        return torch.cat([first * cosines - second * sines, second * cosines + first * sines], -1)


def _pooled_attention(query: Tensor, key: Tensor, real: Tensor, pooling: Tensor) -> Tensor:
    """Attention with site membership as its values, summed over each site's rows."""
    members = pooling[:, None].expand(-1, query.shape[1], -1, -1)
    to_sites = functional.scaled_dot_product_attention(query, key, members, real.mT[:, None])
    return members.mT @ to_sites
