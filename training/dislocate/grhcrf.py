"""Fitting a GRHCRF by L-BFGS."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize

from dislocate.methods.dislocate.grhcrf import Floats, Grammar, Grhcrf, Mask


@dataclass(frozen=True)
class Likelihood:
    """Equation 12 over a set of labelled chains."""

    grammar: Grammar
    features: Floats
    clamp: Mask
    lengths: list[int]
    variance: float
    """The Gaussian prior's σ²."""

    @classmethod
    def of(
        cls,
        grammar: Grammar,
        features: Sequence[Floats],
        labellings: Sequence[Sequence[str | None]],
        variance: float,
    ) -> Self:
        clamp = np.vstack([grammar.clamp(labelling) for labelling in labellings])
        return cls(grammar, np.vstack(features), clamp, list(map(len, features)), variance)

    @property
    def size(self) -> int:
        return self.grammar.moves.size + len(self.features.T) * len(self.grammar.labels)

    def model(self, parameters: Floats) -> Grhcrf:
        moves, weights = np.split(parameters, [self.grammar.moves.size])
        return Grhcrf(
            self.grammar,
            weights.reshape(self.features.shape[1], -1).astype(self.features.dtype),
            moves.reshape(self.grammar.moves.shape),
        )

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """The negative of equation 12, and its gradient."""
        model = self.model(parameters)
        free = model.expect(self.features, self.lengths)
        clamped = model.expect(self.features, self.lengths, self.clamp)
        value = (free.log_partition - clamped.log_partition).sum()
        surplus = (free.states - clamped.states).astype(self.features.dtype)
        gradient = np.append(free.moves - clamped.moves, self.features.T @ surplus)
        prior = parameters / self.variance
        return float(value + parameters @ prior / 2), gradient + prior

    def fit(self) -> Grhcrf:
        start = np.zeros(self.size)
        found = minimize(self.loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
        return self.model(found.x)
