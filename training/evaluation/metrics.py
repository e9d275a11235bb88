"""The indices of both papers (Savojardo 2011, section 2.5; Vincent 2008), as percentages.

A cysteine of unknown state is left out of every count, and one bonded to another chain is free.
A predicted bond is not judged when both of its ends are unknown. Where a record tells which of its
bonds are experimental, the others make their cysteines unknown.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from training.data import Record
from training.evaluation.guesses import Guess, Guesses, Pair

RESAMPLES = 2000
CALIBRATION_BINS = 10


class Tally(NamedTuple):
    """What one protein adds to the indices. Each field is an array in a sum of tallies."""

    proteins: Any
    true_bonded: Any
    false_bonded: Any
    true_free: Any
    false_free: Any
    states_right: Any
    bonds: Any
    bonds_predicted: Any
    bonds_right: Any
    pattern_right: Any
    positive: Any
    """The protein has a bond."""
    called_positive: Any
    true_positive: Any
    positive_pattern_right: Any


@dataclass(frozen=True)
class Truth:
    """The part of a record's labels that may be scored on."""

    cysteines: tuple[int, ...]
    bonds: frozenset[Pair]
    known: frozenset[int]

    @classmethod
    def of(cls, record: Record) -> Self:
        cysteines = tuple(record.cysteines)
        listed = {(min(pair), max(pair)) for pair in record.bonds}
        bonds = listed
        if record.experimental is not None:
            bonds = {(min(pair), max(pair)) for pair in record.experimental}
        unknown = {*record.unknown, *chain(*listed)} - set(chain(*bonds))
        return cls(cysteines, frozenset(bonds), frozenset(cysteines) - unknown)

    @property
    def bonded(self) -> frozenset[int]:
        return frozenset(chain(*self.bonds))

    def judges(self, bond: Pair) -> bool:
        return not self.known.isdisjoint(bond)

    def tally(self, guess: Guess) -> Tally:
        bonded, called = self.bonded, guess.bonded & self.known
        judged = set(filter(self.judges, guess.bonds))
        return Tally(
            proteins=1,
            true_bonded=len(called & bonded),
            false_bonded=len(called - bonded),
            true_free=len(self.known - bonded - called),
            false_free=len(bonded - called),
            states_right=called == bonded,
            bonds=len(self.bonds),
            bonds_predicted=len(judged),
            bonds_right=len(judged & self.bonds),
            pattern_right=judged == self.bonds,
            positive=bool(bonded),
            called_positive=bool(called),
            true_positive=bool(bonded and called),
            positive_pattern_right=bool(bonded) and judged == self.bonds,
        )


def _matthews(t: Tally) -> tuple[Any, Any]:
    tp, fp, tn, fn = t.true_bonded, t.false_bonded, t.true_free, t.false_free
    return tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


INDICES: Mapping[str, Callable[[Tally], tuple[Any, Any]]] = {
    # Cysteines: equations 13 to 17. Vincent calls the first three Qc, Pc and Rc.
    "Q2": lambda t: (
        t.true_bonded + t.true_free,
        t.true_bonded + t.true_free + t.false_bonded + t.false_free,
    ),
    "Pr": lambda t: (t.true_bonded, t.true_bonded + t.false_bonded),
    "Rc": lambda t: (t.true_bonded, t.true_bonded + t.false_free),
    "F1": lambda t: (2 * t.true_bonded, 2 * t.true_bonded + t.false_bonded + t.false_free),
    "CC": _matthews,
    "Qprot": lambda t: (t.states_right, t.proteins),
    # Bonds and patterns: equations 19 to 21. `Qp` counts bonded proteins, `Qp_all` every one.
    "Pb": lambda t: (t.bonds_right, t.bonds_predicted),
    "Rb": lambda t: (t.bonds_right, t.bonds),
    "Qp": lambda t: (t.positive_pattern_right, t.positive),
    "Qp_all": lambda t: (t.pattern_right, t.proteins),
    # Chains, as Vincent classifies them: positive when they have a bond.
    "Q1": lambda t: (t.proteins - t.positive - t.called_positive + 2 * t.true_positive, t.proteins),
    "P1": lambda t: (t.true_positive, t.called_positive),
    "R1": lambda t: (t.true_positive, t.positive),
    "any_bond": lambda t: (t.called_positive, t.proteins),
}
"""The numerator and denominator of each index."""


class Scores:
    """The indices of one run on some proteins: `scores["Qp"]`, NaN where nothing is counted."""

    def __init__(self, records: Iterable[Record], guesses: Guesses) -> None:
        """Every record must have a guess, so that none is dropped unnoticed."""
        families: dict[int | str, NDArray[np.float64]] = {}
        for record in records:
            family = record.id if record.family is None else record.family
            tally = np.array(Truth.of(record).tally(guesses[record.id]), dtype=float)
            families[family] = families.get(family, 0) + tally
        self._families = np.array(list(families.values())).reshape(-1, len(Tally._fields))
        self.total = Tally(*self._families.sum(axis=0))

    def __getitem__(self, index: str) -> float:
        return float(_percent(index, self.total))

    def __str__(self) -> str:
        return "  ".join(f"{index} {self[index]:.1f}" for index in INDICES)

    def interval(self, index: str, minus: "Scores | None" = None) -> tuple[float, float]:
        """The 95% bootstrap interval, resampling whole families.

        With `minus`, another run on the same records, it is the interval of the paired difference.
        """
        values = _percent(index, self._resampled())
        if minus is not None:
            values = values - _percent(index, minus._resampled())
        if np.isnan(values).all():
            return np.nan, np.nan
        low, high = np.nanpercentile(values, [2.5, 97.5])
        return float(low), float(high)

    def _resampled(self) -> Tally:
        count = len(self._families)
        if not count:
            return self.total
        draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
        return Tally(*(draws @ self._families).T)


def _percent(index: str, tally: Tally) -> NDArray[np.float64]:
    above, below = INDICES[index](tally)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(100 * np.divide(above, below))


@dataclass(frozen=True)
class Outcomes:
    """Stated probabilities, and whether each event came true."""

    probability: NDArray[np.float64]
    happened: NDArray[np.float64]

    def bins(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.intp]]:
        """Mean probability, frequency and count in each occupied bin, of equal widths."""
        place = np.minimum((self.probability * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
        count = np.bincount(place)
        used = count > 0
        stated, seen = (np.bincount(place, each) for each in (self.probability, self.happened))
        return stated[used] / count[used], seen[used] / count[used], count[used]

    def calibration_error(self) -> float:
        """The expected calibration error, from 0 to 1; NaN when no probability was stated."""
        if not len(self.probability):
            return np.nan
        stated, seen, count = self.bins()
        return float(np.average(np.abs(stated - seen), weights=count))


def outcomes(records: Iterable[Record], guesses: Guesses) -> dict[str, Outcomes]:
    """For `cysteine`, `bond` (the predicted ones) and `pattern` probabilities."""
    found: dict[str, list[tuple[float, bool]]] = {"cysteine": [], "bond": [], "pattern": []}
    for record in records:
        truth, guess = Truth.of(record), guesses[record.id]
        if guess.cysteine_probability is not None:
            bonded = truth.bonded
            found["cysteine"] += [
                (probability, position in bonded)
                for position, probability in zip(
                    truth.cysteines, guess.cysteine_probability, strict=True
                )
                if position in truth.known
            ]
        if guess.bond_probability is not None:
            found["bond"] += [
                (probability, bond in truth.bonds)
                for bond, probability in zip(guess.bonds, guess.bond_probability, strict=True)
                if truth.judges(bond)
            ]
        if guess.probability is not None:
            found["pattern"].append((guess.probability, truth.tally(guess).pattern_right))
    return {
        level: Outcomes(*np.array(events, dtype=float).reshape(-1, 2).T)
        for level, events in found.items()
    }
