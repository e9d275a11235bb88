"""Probabilities of patterns, bonds and bonding states, all from one distribution.

A pattern's probability is proportional to the exponential of the sum of its pairs' weights, among
the patterns that obey the constraints. Up to `EXACT_CYSTEINES` undecided cysteines every pattern is
counted; above that, very light pairs and partial patterns are left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from math import exp, inf

import numpy as np

from dislocate.matching.best import Weights, best_pattern, open_pairs, strongest_pairs
from dislocate.matching.lattice import REACH, Choices, Floats, Lattice
from dislocate.query import Constraints, RankPair

EXACT_CYSTEINES = 18
_EXACT_WIDTH = 2**EXACT_CYSTEINES
_PARTNERS = 8
_MARGIN = 14.0
_STATES = 100_000
"""Shared among the layers of a large protein's lattice."""
_BALANCING_ROUNDS = 40


@dataclass(frozen=True)
class Distribution:
    patterns: list[tuple[list[RankPair], float]]
    """The most probable ones with their probabilities, best first."""
    pairs: dict[RankPair, float]
    bonded: list[float]
    """For each cysteine."""


def distribution(
    weights: Weights, constraints: Constraints, count: int, patterns: int
) -> Distribution:
    candidates = open_pairs(weights, constraints)
    potential = _potentials(candidates, constraints, count)
    reduced = {(a, b): w - potential[a] - potential[b] for (a, b), w in candidates.items()}
    exact = len(set(chain(*candidates))) <= EXACT_CYSTEINES
    if not exact:
        reduced = strongest_pairs(reduced, _PARTNERS)
    best = best_pattern({pair: candidates[pair] for pair in reduced}, constraints, count)

    # A pair that only the constraints brought about is as certain as a required one.
    reduced = {(a, b): weight for (a, b), weight in reduced.items() if b - a <= REACH}
    fixed = [pair for pair in best if pair not in reduced]
    reduced = open_pairs(reduced, replace(constraints, required=frozenset(fixed)))
    settled = set(chain(*fixed))
    moves: list[dict[int, float]] = [
        {0: -potential[rank]} if rank in settled or rank not in constraints.bonded else {}
        for rank in range(count)
    ]
    for (a, b), weight in reduced.items():
        moves[a][b - a] = weight
    sure = [0] * count
    for a, b in set(best) - set(fixed):
        sure[a], sure[b] = b - a, -1
    lattice = Lattice(
        [Choices(np.array([*each], np.intp), np.array([*each.values()])) for each in moves],
        sure,
        width=_EXACT_WIDTH if exact else int(np.clip(_STATES / count, 20, 1000)),
        margin=inf if exact else _MARGIN,
    )

    pairs = dict.fromkeys(fixed, 1.0)
    for rank, shares in lattice.marginals():
        pairs |= {(rank, rank + step): float(shares[step]) for step in _steps(shares)}
    bonded = [0.0] * count
    for pair, probability in pairs.items():
        for rank in pair:
            bonded[rank] = min(1.0, bonded[rank] + probability)
    ranked = [
        (sorted([*fixed, *_pairs(path)]), min(1.0, exp(weight - lattice.log_total)))
        for path, weight in islice(lattice.ranked(), patterns)
    ]
    return Distribution(ranked, pairs, bonded)


def _steps(shares: Floats) -> list[int]:
    return [step for step in np.flatnonzero(shares).tolist() if step]


def _pairs(path: Sequence[int]) -> list[RankPair]:
    return [(rank, rank + ahead) for rank, ahead in enumerate(path) if ahead > 0]


def _potentials(weights: Weights, constraints: Constraints, count: int) -> list[float]:
    """What each cysteine can expect to gain, by Sinkhorn balancing.

    Charging each its potential changes no probability, but makes partial patterns that have used
    different cysteines comparable, which pruning needs.
    """
    ends = np.array([*weights], np.intp).reshape(-1, 2)
    values = np.array([*weights.values()])
    alone = np.ones(count)
    alone[[*constraints.bonded]] = 1e-12
    potential = np.zeros(count)
    for _ in range(_BALANCING_ROUNDS):
        shares = np.exp((values - potential[ends].sum(axis=1)) / 2)
        paired = np.bincount(ends.ravel(), np.repeat(shares, 2), count)
        potential += np.log(paired + alone * np.exp(-potential))
    return list(potential.tolist())
