"""Fit a stage's calibration to out-of-fold opinions."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, softmax

from dislocate.methods.esm.calibration import Calibration, Floats, Opinion
from training.esm.examples import Labelled

Case = tuple[Labelled, Opinion]

ENUMERATED_CYSTEINES = 9
"""The likelihood of whole patterns is summed by enumeration, on windows with at most this many."""
_KNOWN_BELOW = 0.1
"""A cysteine with more doubt than this has no label."""


def calibrate(patterns: Sequence[Case], metals: Sequence[Case]) -> Calibration:
    return Calibration(pair=_pair_coefficients(patterns), metal=_metal_coefficients(metals))


@cache
def matchings(count: int) -> Floats:
    """(matchings, pairs): 1 where a matching of `count` cysteines has a pair of `triu_indices`."""
    found: list[frozenset[tuple[int, int]]] = [frozenset()]
    pairs = list(combinations(range(count), 2))
    for pair in pairs:
        found += [each | {pair} for each in found if set(pair).isdisjoint(sum(each, ()))]
    return np.array([[pair in each for pair in pairs] for each in found], float)


def _pair_coefficients(cases: Sequence[Case]) -> tuple[float, float, float, float]:
    by_count: dict[int, list[tuple[Floats, Floats]]] = {}
    for example, opinion in cases:
        count = len(example.doubt)
        if 2 <= count <= ENUMERATED_CYSTEINES:
            a, b = np.triu_indices(count, 1)
            offsets, unknown = example.offsets, np.array(example.doubt) > _KNOWN_BELOW
            bonds = set(map(tuple, example.bonds))
            true = np.array([(offsets[i], offsets[j]) in bonds for i, j in zip(a, b, strict=True)])
            wrong = ~true & ~(unknown[a] & unknown[b])
            agrees = (matchings(count) @ true == len(bonds)) & (matchings(count) @ wrong == 0)
            terms = matchings(count) @ opinion.pair_terms()[a, b]
            by_count.setdefault(count, []).append((terms, np.where(agrees, 0.0, -np.inf)))
    groups = [tuple(map(np.stack, zip(*group, strict=True))) for group in by_count.values()]

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros(4)
        for terms, agreeing in groups:
            weights = terms @ coefficients
            every, right = softmax(weights, axis=1), softmax(weights + agreeing, axis=1)
            value -= np.log((every * np.exp(agreeing)).sum(axis=1) + 1e-300).sum()
            gradient += np.tensordot(every - right, terms, 2)
        return value, gradient

    start = np.array([0.5, 1.0, -1.0, 0.0])
    choice, bonded, unbonded, constant = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return choice, bonded, unbonded, constant


def _metal_coefficients(cases: Sequence[Case]) -> tuple[float, float]:
    logits, binds = metal_outcomes(cases)

    def loss(line: Floats) -> float:
        return float(-log_expit((2 * binds - 1) * (line[0] * logits + line[1])).sum())

    slope, intercept = minimize(loss, np.array([1.0, 0.0])).x
    return slope, intercept


def metal_outcomes(cases: Sequence[Case]) -> tuple[Floats, Floats]:
    """The logit and the label of each unbonded cysteine whose metal binding is known."""
    rows = [
        (logit, binds)
        for example, opinion in cases
        for offset, logit, binds in zip(example.offsets, opinion.metal, example.metal, strict=True)
        if binds >= 0 and all(offset not in bond for bond in example.bonds)
    ]
    logits, labels = np.array(rows, float).reshape(-1, 2).T
    return logits, labels
