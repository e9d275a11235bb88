"""The support vector regression that scores a pair of bonded cysteines (section 2.4).

A pair has 545 features: for each cysteine a window of 13 × 20 scores and its relative order; the
chain's length, weight and composition; and the log of the separation. An RBF kernel is a product
over the features, so all but the separation are compared once a cysteine, not once a pair.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dislocate.methods.dislocate.grhcrf import Floats
from dislocate.methods.dislocate.kernel import rbf, squared_norms
from dislocate.profiles.profile import Profile, one_hot, windows

WINDOW = 13
_BLOCK = 256
_RESIDUE_MASSES = np.array(
    [71, 156, 114, 115, 103, 128, 129, 57, 137, 113, 113, 128, 131, 147, 97, 87, 101, 186, 163, 99]
)
"""Daltons, in the order of a profile's columns."""


@dataclass(frozen=True)
class Scales:
    """What each group of features is multiplied by. The paper leaves this open."""

    window: float = 0.3
    order: float = 12.0
    separation: float = 4.0
    size: float = 5.0
    composition: float = 1.0
    gamma: float = 0.0625


@dataclass(frozen=True)
class Pairs:
    """Pairs among N cysteines, of one chain or of many."""

    windows: NDArray[np.int8]
    """(N, 260)."""
    context: Floats
    """(N, 23): the relative order, then the chain's length, weight and composition."""
    offsets: NDArray[np.int32]
    """(N,)."""
    ends: NDArray[np.int32]
    """(pairs, 2): rows of the arrays above, the earlier cysteine first."""

    @classmethod
    def of(
        cls, profile: Profile, offsets: Sequence[int], ends: Sequence[tuple[int, int]]
    ) -> "Pairs":
        """`offsets` are those of the chain's bonded cysteines, and `ends` index them."""
        counts, length = one_hot(profile.sequence).sum(axis=0), len(profile.sequence)
        # Length and weight level off, so that a long protein stays near the training chains.
        sizes = np.tanh([length / 400, counts @ _RESIDUE_MASSES / 44_000])
        chain = np.tile(np.append(sizes, counts / length), (len(offsets), 1))
        order = np.arange(1, len(offsets) + 1) / len(offsets)
        return cls(
            windows(profile.scores, offsets, WINDOW).astype(np.int8),
            np.column_stack([order, chain]).astype(np.float32),
            np.array(offsets, np.int32),
            np.array(ends, np.int32).reshape(-1, 2),
        )


@dataclass(frozen=True)
class Kernel:
    """The RBF kernel between any pairs and the pairs of `basis`."""

    basis: Pairs
    scales: Scales

    def blocks(self, pairs: Pairs) -> Iterator[Floats]:
        """The rows of the (pairs, basis pairs) matrix, a few hundred at a time."""
        vectors, separations = self._scaled(pairs)
        basis_vectors, norms, basis_separations = self._basis
        for start in range(0, len(pairs.ends), _BLOCK):
            block = slice(start, start + _BLOCK)
            kernel = np.square(separations[block, None] - basis_separations)
            kernel = np.exp(np.negative(kernel, out=kernel), out=kernel)
            for side in (0, 1):
                rows, back = np.unique(pairs.ends[block, side], return_inverse=True)
                likeness = rbf(vectors[rows], basis_vectors, norms)
                kernel *= likeness.take(self.basis.ends[:, side], axis=1)[back]
            yield kernel

    @cached_property
    def _basis(self) -> tuple[Floats, Floats, Floats]:
        vectors, separations = self._scaled(self.basis)
        return vectors, squared_norms(vectors), separations

    def _scaled(self, pairs: Pairs) -> tuple[Floats, Floats]:
        scales, root = self.scales, np.sqrt(self.scales.gamma)
        window = np.full(WINDOW * 20, scales.window)
        # Both cysteines of a pair carry the chain's features, so each carries half their square.
        chain = np.repeat([scales.size, scales.composition], [2, 20]) / np.sqrt(2)
        factors = (root * np.concatenate([window, [scales.order], chain])).astype(np.float32)
        vectors = np.hstack([np.tanh(pairs.windows / np.float32(4)), pairs.context]) * factors
        first, second = pairs.offsets[pairs.ends].T
        return vectors, (root * scales.separation * np.log(second - first)).astype(np.float32)


@dataclass(frozen=True)
class Svr:
    kernel: Kernel
    """Its basis is the support vectors."""
    coefficients: Floats
    bias: float

    def scores(self, pairs: Pairs) -> Floats:
        """Near 1 for a bond, and near 0 for two cysteines that are bonded elsewhere."""
        sums = [block @ self.coefficients for block in self.kernel.blocks(pairs)]
        return np.concatenate([np.zeros(0), *sums]) + self.bias
