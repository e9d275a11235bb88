"""Fitting the bonding-state model, with the paper's grammar or as its plain CRF."""

from collections.abc import Sequence
from itertools import product

from dislocate.methods.call import Evidence
from dislocate.methods.dislocate.bonding_state import AUTOMATON, BONDED, FREE, cysteine_features
from dislocate.methods.dislocate.grhcrf import Grammar, Grhcrf
from training.data import Record
from training.dislocate.grhcrf import Likelihood

VARIANCE = 0.05

PLAIN = Grammar(
    labels={state: state for state in AUTOMATON.labels},
    transitions=frozenset(product(AUTOMATON.labels, AUTOMATON.labels)),
    starts=frozenset(AUTOMATON.labels),
    ends=frozenset(AUTOMATON.labels),
)
"""The linear CRF of Table 2: the automaton's states are its labels, and no move is forbidden."""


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
