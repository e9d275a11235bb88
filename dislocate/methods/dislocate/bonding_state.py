"""Which cysteines are bonded: the automaton of Figure 1 and its features (section 2.3.3)."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from dislocate.methods.dislocate.grhcrf import Floats, Grammar, Grhcrf, Mask
from dislocate.options import Compartment
from dislocate.profiles.profile import Profile, windows
from dislocate.query import Constraints, Query

BONDED, FREE = "B", "F"
AUTOMATON = Grammar(
    # `e` and `o` say whether the count of bonded cysteines so far is even or odd.
    labels={"Fe": FREE, "Bo": BONDED, "Fo": FREE, "Be": BONDED},
    transitions=frozenset(
        [(s, t) for s in ("Fe", "Be") for t in ("Fe", "Bo")]
        + [(s, t) for s in ("Bo", "Fo") for t in ("Fo", "Be")]
    ),
    starts=frozenset({"Fe", "Bo"}),
    ends=frozenset({"Fe", "Be"}),
)
WINDOW = 15


def cysteine_features(profile: Profile, compartment: Compartment | None) -> Floats:
    """One row a cysteine: its window, then the compartment if there is one."""
    offsets = Query(profile.sequence).offsets
    whole = [1.0] + ([compartment == each for each in get_args(Compartment)] if compartment else [])
    local = windows(profile.scores, offsets, WINDOW) / 10
    return np.hstack([local, np.tile(np.array(whole, np.float32), (len(offsets), 1))])


@dataclass(frozen=True)
class BondingState:
    bonded: list[int]
    """Ranks; always an even number of them."""
    posteriors: Floats
    """The GRHCRF's own, by rank."""
    probabilities: Floats
    """The posteriors, calibrated."""


@dataclass(frozen=True)
class StateModel:
    grhcrf: Grhcrf
    calibration: tuple[float, float] = (1.0, 0.0)
    """The slope and intercept that correct a posterior's logit."""

    def predict(
        self, profile: Profile, compartment: Compartment | None, constraints: Constraints
    ) -> BondingState:
        features = cysteine_features(profile, compartment)
        if not len(features):
            return BondingState([], np.zeros(0), np.zeros(0))
        clamp = _clamp(constraints, len(features))
        labels = self.grhcrf.decode(features, clamp)
        by_label = self.grhcrf.posteriors(features, clamp)
        posteriors = by_label[BONDED] / (by_label[BONDED] + by_label[FREE])
        slope, intercept = self.calibration
        scaled = np.exp(intercept) * posteriors**slope
        return BondingState(
            [rank for rank, label in enumerate(labels) if label == BONDED],
            posteriors,
            scaled / (scaled + (1 - posteriors) ** slope),
        )


def _clamp(constraints: Constraints, count: int) -> Mask:
    known = dict.fromkeys(constraints.bonded, BONDED) | dict.fromkeys(constraints.unbonded, FREE)
    return AUTOMATON.clamp([known.get(rank) for rank in range(count)])
