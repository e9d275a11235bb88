"""The network over a window's cysteines.

Many independent members are held in one module, along a leading axis E, so that one pass over the
data trains every member of every fold. B counts windows and n cysteines.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from dislocate.encoder.catalogue import Encoder
from dislocate.encoder.tokens import SITES
from dislocate.methods.esm.features import CYSTEINE_FEATURES, PAIR_FEATURES

ATTENTION_FLOOR = 1e-5
_MASKED = -1e4


@dataclass(frozen=True)
class Shape:
    width: int = 64
    blocks: int = 3
    flank_width: int = 12
    embedding_dropout: float = 0.8
    attention_dropout: float = 0.4
    dropout: float = 0.2
    blinding: float = 0.1
    """How often a window is learnt without its embeddings, which name families too readily."""
    noise: float = 0.5
    """Added to what is read from the embeddings, for the same reason."""


class Inputs(NamedTuple):
    embeddings: Tensor  # (B, n, read layers × encoder width)
    mean: Tensor  # (B, encoder width)
    attention: Tensor  # (B, n, n, SITES², heads), from `log_attention`
    ends: Tensor  # (B, n, CYSTEINE_FEATURES)
    separation: Tensor  # (B, n, n, PAIR_FEATURES)
    real: Tensor  # (B, n), False for padding


def log_attention(attention: Tensor) -> Tensor:
    """The encoder's (heads, 3n, 3n), symmetrised, as logarithms of shape (n, n, SITES², heads)."""
    heads = attention.shape[0]
    logs = torch.log(attention + attention.transpose(1, 2) + ATTENTION_FLOOR)
    by_site = logs.reshape(heads, -1, SITES, attention.shape[1] // SITES, SITES)
    return by_site.permute(1, 3, 2, 4, 0).flatten(2, 3)


class Dense(nn.Module):
    def __init__(self, members: int, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(members, inputs, outputs) * gain * inputs**-0.5)
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        """(E, ..., inputs) to (E, ..., outputs)."""
        y = torch.baddbmm(self.bias, x.flatten(1, -2), self.weight)
        return y.reshape(*x.shape[:-1], self.weight.shape[2])


class Reader(Dense):
    """A first layer: all members read one input, and each drops its own features."""

    def __init__(self, members: int, inputs: int, outputs: int, dropout: float = 0.0) -> None:
        super().__init__(members, inputs, outputs, gain=0.5)
        self.dropout = dropout

    def forward(self, x: Tensor) -> Tensor:
        """(..., inputs) to (E, ..., outputs)."""
        members, inputs, outputs = self.weight.shape
        weight: Tensor = self.weight
        if self.training:
            weight = weight * functional.dropout(weight.new_ones(members, inputs, 1), self.dropout)
        y = functional.linear(x.reshape(-1, inputs), weight.mT.flatten(0, 1), self.bias.flatten())
        return y.reshape(-1, members, outputs).transpose(0, 1).reshape(members, *x.shape[:-1], -1)


class Block(nn.Module):
    """Updates a pair from its rivals, its triangles, the pairs around it and the whole window."""

    def __init__(self, members: int, shape: Shape) -> None:
        super().__init__()
        width, self.dropout = shape.width, shape.dropout
        self.split = [width // 2, width // 2, width // 4, width // 4, width // 8]
        self.project = Dense(members, width, sum(self.split))
        self.rows = Dense(members, 3 * width // 2, 2 * width, gain=0.5)
        self.pairs = Dense(members, 2 * width + width // 4 + width // 2, 2 * width)
        self.out = Dense(members, 2 * width, width, gain=0.1)

    def forward(self, z: Tensor, real: Tensor) -> Tensor:
        """`z` is (E, B, n, n, width); `real` is (B, n, 1)."""
        both = real[:, :, None] * real[:, None]
        y = _normalised(z)
        gate, value, left, right, near = (self.project(y) * both.to(y.dtype)).split(self.split, -1)
        attended = ((gate + (1 - real[:, None]) * _MASKED).softmax(3) * value).sum(3)
        own = _diagonal(value)
        whole = (attended * real).sum(2, keepdim=True) / real.sum(1, keepdim=True)
        rows = self.rows(torch.cat([attended, own, whole.expand_as(own)], -1))
        triangle = left.permute(0, 1, 4, 2, 3) @ right.permute(0, 1, 4, 3, 2)
        triangle = _normalised(triangle.permute(0, 1, 3, 4, 2))
        padded = functional.pad(near, (0, 0, 1, 1, 1, 1))
        corners = [padded[:, :, a, b] for a in _SHIFTS for b in _SHIFTS]
        joined = torch.cat([y, y.transpose(2, 3), triangle, *corners], -1)
        hidden = self.pairs(joined) + rows[:, :, :, None] + rows[:, :, None]
        hidden = functional.dropout(functional.gelu(hidden), self.dropout, self.training)
        update: Tensor = self.out(hidden)
        return z + update


_SHIFTS = (slice(None, -2), slice(2, None))


class Network(nn.Module):
    def __init__(self, encoder: Encoder, members: int, shape: Shape) -> None:
        super().__init__()
        width, heads = shape.width, len(encoder.attention_layers) * encoder.heads
        embedding = encoder.width * len(encoder.read_layers)
        sizes = {"embeddings": [embedding], "mean": [encoder.width], "attention": [SITES**2, heads]}
        for name, size in sizes.items():
            self.register_buffer(f"{name}_centre", torch.zeros(size))
            self.register_buffer(f"{name}_spread", torch.ones(size))
        self.embeddings = Reader(members, embedding, width, shape.embedding_dropout)
        self.mean = Reader(members, encoder.width, width, shape.embedding_dropout)
        self.ends = Reader(members, CYSTEINE_FEATURES, width)
        self.own_attention = Reader(members, heads, width, shape.attention_dropout)
        self.site_attention = Reader(members, heads, shape.flank_width, shape.attention_dropout)
        self.sites = Dense(members, SITES**2 * shape.flank_width, width, gain=0.5)
        self.separation = Reader(members, PAIR_FEATURES, width)
        self.cysteine = Dense(members, width, 3 * width, gain=0.5)
        self.blocks = nn.ModuleList(Block(members, shape) for _ in range(shape.blocks))
        self.bond = Dense(members, width, 1, gain=0.1)
        self.state = Dense(members, 2 * width, 2, gain=0.1)
        self.shape = shape

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each cysteine's log-probabilities over partners (E, B, n, n), the diagonal meaning none,
        and its logit of binding a metal if it has no partner (E, B, n)."""
        embeddings, mean, attention = (
            (getattr(inputs, name) - self.get_buffer(f"{name}_centre").to(inputs.attention.dtype))
            / self.get_buffer(f"{name}_spread").to(inputs.attention.dtype)
            for name in ("embeddings", "mean", "attention")
        )
        single = self.embeddings(embeddings) + self.mean(mean)[:, :, None]
        if self.training:
            single = single + self.shape.noise * torch.randn_like(single)
            single = single * (torch.rand_like(single[:, :, :1, :1]) >= self.shape.blinding)
        single = single + self.ends(inputs.ends)
        single = functional.dropout(functional.gelu(single), self.shape.dropout, self.training)
        first, second, shared = self.cysteine(single).chunk(3, -1)
        z = (
            self.own_attention(attention[:, :, :, SITES**2 // 2])
            + self.sites(self.site_attention(attention).flatten(-2))
            + self.separation(inputs.separation)
            + first[:, :, :, None]
            + second[:, :, None]
            + shared[:, :, :, None] * shared[:, :, None]
        )
        real = inputs.real[..., None].to(z.dtype)
        for block in self.blocks:
            z = block(z, real)
        y = _normalised(z)
        bond = self.bond(y)[..., 0].float()
        unbonded, metal = self.state(torch.cat([_diagonal(y), single], -1)).float().unbind(-1)
        logits = torch.where(_identity(z) > 0, unbonded[..., None], bond + bond.mT)
        return logits.masked_fill(~inputs.real[:, None], _MASKED).log_softmax(-1), metal


def _normalised(x: Tensor) -> Tensor:
    with torch.autocast(x.device.type, enabled=False):
        return functional.layer_norm(x, x.shape[-1:])


def _identity(pairs: Tensor) -> Tensor:
    ranks = torch.arange(pairs.shape[2], device=pairs.device)
    return (ranks[:, None] == ranks).to(pairs.dtype)


def _diagonal(pairs: Tensor) -> Tensor:
    return (pairs * _identity(pairs)[..., None]).sum(3)
