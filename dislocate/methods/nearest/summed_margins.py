"""The bonding state from the chain's margin and each cysteine's own posterior."""

import numpy as np

from dislocate.methods.dislocate.grhcrf import Floats
from dislocate.query import Constraints

_CERTAINTY = 1e-9


def summed_margins(chain_margin: float, posteriors: Floats) -> Floats:
    """(cysteines,): the SVM's margin plus the pseudo-margin `log(p / (1 - p))`."""
    p = np.clip(posteriors.astype(float), _CERTAINTY, 1 - _CERTAINTY)
    return np.asarray(chain_margin + np.log(p / (1 - p)))


def even_state(margins: Floats, constraints: Constraints) -> list[int]:
    """The ranks of the even set of cysteines with the largest sum of margins.

    That is those with a positive margin, with the least certain call reversed if they are odd.
    """
    bonded = margins > 0
    bonded[list(constraints.bonded)] = True
    bonded[list(constraints.unbonded)] = False
    if bonded.sum() % 2:
        certainty = np.abs(margins)
        certainty[list(constraints.bonded | constraints.unbonded)] = np.inf
        bonded[certainty.argmin()] ^= True
    return [int(rank) for rank in np.flatnonzero(bonded)]
