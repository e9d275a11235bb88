"""Grammatical-restrained hidden conditional random fields, for any grammar (section 2.3.2).

Several chains are held as one array of positions, one after another, with a list of `lengths`.
S is the number of states and F that of a position's features.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Grammar:
    labels: dict[str, str]
    """Each state's label. States may share one."""
    transitions: frozenset[tuple[str, str]]
    starts: frozenset[str]
    ends: frozenset[str]

    @cached_property
    def moves(self) -> Mask:
        """Equation 7 as (S + 1, S + 1): the last row holds the starts, the last column the ends."""
        rows = [
            [(s, t) in self.transitions for t in self.labels] + [s in self.ends]
            for s in self.labels
        ]
        return np.array([*rows, [t in self.starts for t in self.labels] + [False]])

    def clamp(self, labelling: Sequence[str | None]) -> Mask:
        """Equation 8 as (positions, S). An unknown label, None, allows every state."""
        rows = [[given in (None, label) for label in self.labels.values()] for given in labelling]
        return np.array(rows, dtype=bool).reshape(len(labelling), len(self.labels))


@dataclass(frozen=True)
class Expectation:
    log_partition: Floats
    """Log Z of each chain (equations 10 and 11)."""
    states: Floats
    """Each state's posterior, (positions, S)."""
    moves: Floats
    """How often each move is expected over all the chains, (S + 1, S + 1)."""


@dataclass(frozen=True)
class Grhcrf:
    grammar: Grammar
    weights: Floats
    """The paper's μ, (F, S)."""
    move_weights: Floats
    """The paper's τ, laid out as `Grammar.moves`."""

    def expect(
        self, features: Floats, lengths: Sequence[int], clamp: Mask | None = None
    ) -> Expectation:
        """Forward-backward over the paths that `clamp` allows. No chain may be empty."""
        return _forward_backward(self._potentials(features, clamp), self._moves, lengths)

    def posteriors(self, features: Floats, clamp: Mask | None = None) -> dict[str, Floats]:
        """For one chain, each label's probability at each position."""
        states = self.expect(features, [len(features)], clamp).states
        labels = np.array(list(self.grammar.labels.values()))
        return {label: states[:, labels == label].sum(axis=1) for label in labels.tolist()}

    def decode(self, features: Floats, clamp: Mask | None = None) -> list[str]:
        """The labels along one chain's most probable path (Viterbi)."""
        potentials, moves = self._potentials(features, clamp), self._moves
        best = moves[-1, :-1] + potentials[0]
        origins = []
        for potential in potentials[1:]:
            arrivals = best[:, None] + moves[:-1, :-1]
            origins.append(arrivals.argmax(axis=0))
            best = arrivals.max(axis=0) + potential
        best = best + moves[:-1, -1]
        if best.max() == -np.inf:
            raise ValueError(_NO_PATH)
        path = [best.argmax()]
        for origin in reversed(origins):
            path.append(origin[path[-1]])
        labels = list(self.grammar.labels.values())
        return [labels[state] for state in reversed(path)]

    @property
    def _moves(self) -> Floats:
        return np.where(self.grammar.moves, self.move_weights, -np.inf)

    def _potentials(self, features: Floats, clamp: Mask | None) -> Floats:
        potentials = (features @ self.weights).astype(np.float64)
        return potentials if clamp is None else np.where(clamp, potentials, -np.inf)


_NO_PATH = "The grammar has no path with the given labels."


def _forward_backward(potentials: Floats, moves: Floats, lengths: Sequence[int]) -> Expectation:
    """Step along all the chains at once. Forward values are rescaled to sum to one."""
    sizes = np.asarray(lengths)
    firsts = np.cumsum(sizes) - sizes
    lasts = firsts + sizes - 1
    steps = [firsts[sizes > step] + step for step in range(1, sizes.max())]
    step, start, end = np.exp(moves[:-1, :-1]), np.exp(moves[-1, :-1]), np.exp(moves[:-1, -1])
    peaks = potentials.max(axis=1, keepdims=True)
    forward, scales = np.empty_like(potentials), np.empty_like(peaks)

    def arrive(at: NDArray[np.intp], mass: Floats) -> None:
        scales[at] = mass.sum(axis=1, keepdims=True)
        forward[at] = mass / scales[at]

    with np.errstate(invalid="ignore"):
        emitted = np.exp(potentials - peaks)
        arrive(firsts, start * emitted[firsts])
        for at in steps:
            arrive(at, forward[at - 1] @ step * emitted[at])
    closing = forward[lasts] @ end
    if not (closing > 0).all():
        raise ValueError(_NO_PATH)

    backward, counts = np.empty_like(forward), np.zeros_like(moves)
    backward[lasts] = end / closing[:, None]
    for at in reversed(steps):
        # A state that cannot be reached would otherwise grow without bound on a long chain.
        onward = np.where(forward[at] > 0, emitted[at] * backward[at] / scales[at], 0)
        backward[at - 1] = onward @ step.T
        counts[:-1, :-1] += forward[at - 1].T @ onward * step
    states = forward * backward
    counts[-1, :-1], counts[:-1, -1] = states[firsts].sum(axis=0), states[lasts].sum(axis=0)
    log_partition = np.add.reduceat((np.log(scales) + peaks)[:, 0], firsts) + np.log(closing)
    return Expectation(log_partition, states, counts)
