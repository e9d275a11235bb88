"""From the network's opinion of each cysteine to the weights of a distribution over patterns."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

Floats = NDArray[np.float64]

CALIBRATION_FILE = "calibration.json"


class Opinion(NamedTuple):
    """The ensemble's mean outputs for a window with n cysteines."""

    partners: Floats
    """(n, n): each row holds log-probabilities, up to a constant; the diagonal means no partner."""
    metal: Floats
    """(n,) logits."""

    def states(self) -> tuple[Floats, Floats]:
        """Each cysteine's log-probability of being bonded, and of not being bonded."""
        others = np.where(np.eye(len(self.metal), dtype=bool), -1e4, self.partners)
        bonded, unbonded = np.logaddexp.reduce(others, axis=1), self.partners.diagonal()
        total = np.logaddexp(bonded, unbonded)
        return bonded - total, unbonded - total

    def pair_terms(self) -> Floats:
        """(n, n, 4), each averaged over a pair's two cysteines: the log-probabilities of this
        partner given a bond, of a bond, and of none; and a constant."""
        bonded, unbonded = self.states()
        total = np.logaddexp.reduce(self.partners, axis=1)
        choice = self.partners - (total + bonded)[:, None]
        terms = np.stack(np.broadcast_arrays(choice, bonded[:, None], unbonded[:, None], 1.0), -1)
        return np.asarray((terms + terms.transpose(1, 0, 2)) / 2, dtype=np.float64)


class Verdict(NamedTuple):
    """A calibrated opinion."""

    gains: Floats
    """(n, n): the log-odds of a bond against leaving both ends unpaired."""
    metal: Floats
    """(n,) logits."""


class Calibration(BaseModel):
    """Fitted by maximum likelihood on out-of-fold opinions."""

    pair: tuple[float, float, float, float]
    """The coefficients of `Opinion.pair_terms`."""
    metal: tuple[float, float]
    """Slope and intercept on the logit."""
    spare_below: float | None = None
    """Of a first look: a window whose every log-probability of a bond is lower is bond-free."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / CALIBRATION_FILE).read_bytes())

    def verdict(self, opinion: Opinion) -> Verdict:
        slope, intercept = self.metal
        return Verdict(opinion.pair_terms() @ self.pair, slope * opinion.metal + intercept)

    def spares(self, opinion: Opinion) -> bool:
        return self.spare_below is not None and opinion.states()[0].max() < self.spare_below
