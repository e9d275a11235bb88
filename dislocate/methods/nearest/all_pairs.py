"""The all-pairs decomposition kernel (equation 2), with the inner Gaussian.

A chain is a bag of cysteines, each a flattened profile window of `D` values.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Windows = NDArray[np.float32]

LARGEST_BAG = 2000
"""A chain with more cysteines is stood for by this many, evenly spread. The normalised kernel
compares the bags' means in feature space, which a sample estimates, and its cost is quadratic."""
_BLOCK = 4_000_000
"""Pairs of cysteines held in memory at a time."""


@dataclass(frozen=True)
class Bags:
    windows: Windows
    """(cysteines, D), chain after chain."""
    starts: NDArray[np.intp]
    """(chains,): the row at which each chain starts. No chain is empty."""

    @classmethod
    def of(cls, chains: Sequence[Windows]) -> Self:
        bags = [windows[sampled_rows(len(windows))] for windows in chains]
        return cls(np.concatenate(bags), np.cumsum([0, *map(len, bags[:-1])]))


def sampled_rows(count: int) -> NDArray[np.intp]:
    size = min(count, LARGEST_BAG)
    return np.arange(size) * count // size


def pair_sums(x: Bags, y: Bags, gamma: float) -> NDArray[np.float32]:
    """(chains of x, chains of y): the sum of `exp(-gamma |s(c) - s(d)|²)` over all `c` and `d`."""
    sums = np.zeros((len(x.starts), len(y.starts)), np.float32)
    owner = np.searchsorted(x.starts, np.arange(len(x.windows)), side="right") - 1
    y_squares = np.einsum("ij,ij->i", y.windows, y.windows)
    step = max(1, _BLOCK // len(y.windows))
    for first in range(0, len(owner), step):
        block = x.windows[first : first + step]
        gaussian = (2 * gamma * block) @ y.windows.T
        gaussian -= gamma * np.einsum("ij,ij->i", block, block)[:, None]
        gaussian -= gamma * y_squares
        np.exp(gaussian, out=gaussian)
        chains, rows = np.unique(owner[first : first + step], return_index=True)
        sums[chains] += np.add.reduceat(np.add.reduceat(gaussian, y.starts, axis=1), rows)
    return sums


def gram_matrix(chains: Bags, gamma: float) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The normalised kernel between all chains, and each one's norm `sqrt(K(x, x))`."""
    sums = pair_sums(chains, chains, gamma)
    norms = np.sqrt(sums.diagonal())
    sums /= norms
    sums /= norms[:, None]
    return sums, norms


@dataclass(frozen=True)
class ChainClassifier:
    """An SVM that tells whether a chain has at least one bond."""

    support: Bags
    weights: NDArray[np.float32]
    """(support chains,): each dual coefficient, divided by its chain's norm."""
    bias: float
    gamma: float

    def margin(self, windows: Windows) -> float:
        """Positive for a chain with a bond."""
        chain = Bags.of([windows])
        norm = np.sqrt(pair_sums(chain, chain, self.gamma).item())
        sums = pair_sums(chain, self.support, self.gamma)[0]
        return float(sums @ self.weights / norm + self.bias)
