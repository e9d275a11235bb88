"""A sequence as the encoder's inputs."""

import numpy as np
from numpy.typing import NDArray

PAD = 1
SITES = 3
"""Attention is pooled over three sites of a cysteine: its left flank, itself, its right flank."""
FLANK = 3

_START, _END = 0, 2
_TOKEN = {residue: token for token, residue in enumerate("LAGVSERTIDPKQNFYMHWCXBUZO", start=4)}
_TOKEN["J"] = _TOKEN["X"]  # ESM-2 has no token for J.


def tokenize(sequence: str) -> NDArray[np.int64]:
    """Shape (residues + 2,), between the start and end tokens."""
    return np.array([_START, *(_TOKEN[residue] for residue in sequence), _END], dtype=np.int64)


def cysteine_tokens(tokens: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.flatnonzero(tokens == _TOKEN["C"]).astype(np.int64)


def site_pooling(tokens: NDArray[np.int64]) -> NDArray[np.float32]:
    """Shape (tokens, cysteines × SITES): 1 where a residue belongs to a site."""
    distance = np.arange(len(tokens))[:, None] - cysteine_tokens(tokens)
    member = (np.sign(distance)[..., None] == (-1, 0, 1)) & (abs(distance) <= FLANK)[..., None]
    member[[0, -1]] = False
    return np.asarray(member.reshape(len(tokens), -1), dtype=np.float32)


def rotary_tables(length: int, head_width: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Cosines and sines of the rotary position embedding, each (length, head_width / 2)."""
    angles = np.outer(np.arange(length), 1e4 ** -(np.arange(0, head_width, 2) / head_width))
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
