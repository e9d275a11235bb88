"""The chain classifier's SVM, with gamma and C from nested cross-validation as in the paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from dislocate.errors import InputError
from dislocate.methods.nearest.all_pairs import Bags, Windows, gram_matrix
from training.data import GROUPS, Record

SHARPNESS = (0.5, 1, 2, 4)
"""The gammas tried, in units of one over the mean squared distance between two windows."""
COSTS = (1, 4, 16, 64)


@dataclass(frozen=True)
class Svm:
    weights: NDArray[np.float32]
    """One for each record, as in `ChainClassifier`; zero for all but the support vectors."""
    bias: float
    gamma: float
    cost: float
    margins: NDArray[np.float64]
    """Of every record, learnt from or not."""


class ChainSvms:
    """SVMs on subsets of the records, which share one kernel matrix for each gamma."""

    def __init__(self, records: Sequence[Record], windows: Sequence[Windows]) -> None:
        self._positive = np.array([bool(each.bonds) for each in records])
        self._group = np.array([each.group for each in records])
        self._near = np.array([[each.near(group) for group in range(GROUPS)] for each in records])
        bags = Bags.of(windows)
        spread = 2 * float(bags.windows.var(axis=0).sum())
        gammas = [float(f"{sharpness / spread:.2g}") for sharpness in SHARPNESS]
        self._grams = {gamma: gram_matrix(bags, gamma) for gamma in gammas}
        self._fitted: dict[tuple[frozenset[int], float, float], Svm] = {}

    def fit(self, *held_out: int) -> Svm:
        """The SVM with the best settings. Neither it nor their choice sees the held-out groups."""

        def right(settings: tuple[float, float]) -> int:
            count = 0
            for group in set(range(GROUPS)) - set(held_out):
                margins = self._svm(frozenset({group, *held_out}), *settings).margins
                judges = (self._group == group) & self._clear_of(held_out)
                count += int(((margins > 0) == self._positive)[judges].sum())
            return count

        return self._svm(frozenset(held_out), *max(product(self._grams, COSTS), key=right))

    def _clear_of(self, groups: Sequence[int]) -> NDArray[np.bool_]:
        return np.asarray(~self._near[:, list(groups)].any(axis=1))

    def _svm(self, held_out: frozenset[int], gamma: float, cost: float) -> Svm:
        if (held_out, gamma, cost) not in self._fitted:
            gram, norms = self._grams[gamma]
            rows = np.flatnonzero(self._clear_of(list(held_out)))
            if len(set(self._positive[rows])) < 2:
                raise InputError(
                    "bad_data",
                    "The folds hold too few chains with and without bonds to learn from.",
                )
            machine = SVC(C=cost, kernel="precomputed")
            machine.fit(gram[np.ix_(rows, rows)], self._positive[rows])
            dual = np.zeros(len(gram), np.float32)
            dual[rows[machine.support_]] = machine.dual_coef_[0]
            bias = float(machine.intercept_[0])
            svm = Svm(dual / norms, bias, gamma, cost, gram @ dual + bias)
            self._fitted[held_out, gamma, cost] = svm
        return self._fitted[held_out, gamma, cost]
