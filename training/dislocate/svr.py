"""Fitting the SVR on every pair of bonded cysteines: 1 for a bond, 0 otherwise."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np
from sklearn.svm import SVR

from dislocate.methods.dislocate.grhcrf import Floats
from dislocate.methods.dislocate.svr import Kernel, Pairs, Scales, Svr
from dislocate.profiles import Profile
from training.data import Record

MOST_BONDS = 6
"""A chain's pairs grow with the square of its bonds, and the kernel with the square of those."""
COST = 11.31
EPSILON = 0.1


def fit_svr(
    records: Iterable[Record], profiles: Mapping[str, Profile], scales: Scales | None = None
) -> Svr:
    pairs, targets = _examples(records, profiles)
    kernel = Kernel(pairs, scales or Scales())
    matrix, filled = np.empty((len(targets), len(targets))), 0
    for block in kernel.blocks(pairs):
        matrix[filled : filled + len(block)] = block
        filled += len(block)
    fitted = SVR(kernel="precomputed", C=COST, epsilon=EPSILON, tol=0.01, cache_size=1000)
    fitted.fit(matrix, targets)
    support = Pairs(pairs.windows, pairs.context, pairs.offsets, pairs.ends[fitted.support_])
    coefficients = fitted.dual_coef_[0].astype(np.float32)
    return Svr(Kernel(support, kernel.scales), coefficients, float(fitted.intercept_[0]))


def _examples(records: Iterable[Record], profiles: Mapping[str, Profile]) -> tuple[Pairs, Floats]:
    chains, targets = [], []
    for record in records:
        if 2 <= len(record.bonds) <= MOST_BONDS:
            bonded = record.bonded
            ends = list(combinations(range(len(bonded)), 2))
            offsets = [position - 1 for position in bonded]
            chains.append(Pairs.of(profiles[record.sequence], offsets, ends))
            targets += [(bonded[a], bonded[b]) in record.bonds for a, b in ends]
    return _joined(chains), np.array(targets, dtype=float)


def _joined(chains: Sequence[Pairs]) -> Pairs:
    starts = np.cumsum([0] + [len(each.offsets) for each in chains[:-1]], dtype=np.int32)
    return Pairs(
        np.vstack([each.windows for each in chains]),
        np.vstack([each.context for each in chains]),
        np.concatenate([each.offsets for each in chains]),
        np.vstack([each.ends + start for each, start in zip(chains, starts, strict=True)]),
    )
