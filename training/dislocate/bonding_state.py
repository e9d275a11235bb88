"""Fitting the bonding-state model, with the paper's grammar or as its plain CRF."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from dislocate.methods.call import Evidence
from dislocate.methods.dislocate.bonding_state import (
    AUTOMATON,
    BONDED,
    FREE,
    StateModel,
    cysteine_features,
)
from dislocate.methods.dislocate.grhcrf import Grammar, Grhcrf
from dislocate.query import Constraints
from training.data import GROUPS, Record, tested, trainable
from training.dislocate.grhcrf import Likelihood

VARIANCE = 0.05

PLAIN = Grammar(
    labels={state: state for state in AUTOMATON.labels},
    transitions=frozenset(product(AUTOMATON.labels, AUTOMATON.labels)),
    starts=frozenset(AUTOMATON.labels),
    ends=frozenset(AUTOMATON.labels),
)
"""The linear CRF of Table 2: the automaton's states are its labels, and no move is forbidden."""


def fit_state_model(
    records: Sequence[Record], evidence_of: Callable[[Record], Evidence]
) -> StateModel:
    """A GRHCRF, calibrated by Platt's method on a cross-validation within `records`."""
    evidence = {record.id: evidence_of(record) for record in records}

    def fitted(some: Sequence[Record]) -> Grhcrf:
        return fit_grhcrf(some, [evidence[record.id] for record in some])

    posteriors, outcomes = [], []
    for group in range(GROUPS):
        if held_out := [record for record in tested(records, group) if record.reliable]:
            model = StateModel(fitted(trainable(records, group)))
            for record in held_out:
                given = evidence[record.id]
                state = model.predict(given.profile, given.compartment, Constraints())
                for posterior, label in zip(state.posteriors, labelling(record), strict=True):
                    if label:
                        posteriors.append(posterior)
                        outcomes.append(label == BONDED)
    logits = logit(np.clip(posteriors, 1e-9, 1 - 1e-9))
    platt = LogisticRegression().fit(logits[:, None], outcomes)
    return StateModel(fitted(records), (float(platt.coef_[0, 0]), float(platt.intercept_[0])))


def fit_grhcrf(
    records: Sequence[Record], evidence: Sequence[Evidence], grammar: Grammar = AUTOMATON
) -> Grhcrf:
    features = [cysteine_features(each.profile, each.compartment) for each in evidence]
    labellings = [labelling(record, parsed=grammar is PLAIN) for record in records]
    return Likelihood.of(grammar, features, labellings, VARIANCE).fit()


def labelling(record: Record, parsed: bool = False) -> list[str | None]:
    """Each cysteine's label, None where unknown; `parsed` adds the automaton's `e` or `o`."""
    labels: list[str | None] = []
    odd = False
    for position in record.cysteines:
        bonded = position in record.bonded
        odd ^= bonded
        label = (BONDED if bonded else FREE) + ("eo"[odd] if parsed else "")
        labels.append(None if position in record.unknown and not bonded else label)
    return labels
