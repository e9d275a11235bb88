"""A protein and its options, as the methods see them.

Methods name a cysteine by its *rank*: its 0-based place among the region's cysteines. This module
is the one place where the user's numbers, sequence positions and ranks are converted.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from dislocate.errors import InputError
from dislocate.options import Options
from dislocate.result import Known

RankPair = tuple[int, int]


@dataclass(frozen=True)
class Constraints:
    """What is known, in ranks, with each pair ascending."""

    required: frozenset[RankPair] = frozenset()
    forbidden: frozenset[RankPair] = frozenset()
    bonded: frozenset[int] = frozenset()
    """Includes both ends of each required bond."""
    unbonded: frozenset[int] = frozenset()
    """Includes the cysteines taken by another chain."""


@dataclass(frozen=True)
class Query:
    sequence: str
    """The region's residues."""
    options: Options = field(default_factory=Options)
    constraints: Constraints = field(default_factory=Constraints)
    start: int = 1
    """The position of `sequence[0]` in the whole protein."""

    @cached_property
    def offsets(self) -> list[int]:
        """The index into `sequence` of each cysteine, by rank."""
        return [offset for offset, residue in enumerate(self.sequence) if residue == "C"]

    def position(self, rank: int) -> int:
        return self.start + self.offsets[rank]

    def known(self) -> Known:
        """The user's constraints as sequence positions, for the result."""
        options, shift = self.options, 1 - self.options.first_residue
        return Known(
            require=[(a + shift, b + shift) for a, b in _ascending(options.require)],
            forbid=[(a + shift, b + shift) for a, b in _ascending(options.forbid)],
            bonded=sorted({number + shift for number in options.bonded}),
            unbonded=sorted({number + shift for number in options.unbonded}),
            interchain=sorted({number + shift for number in options.interchain}),
            state_known=options.state_known,
        )


def build_query(sequence: str, options: Options) -> Query:
    """Cut out the region and check the constraints; `InputError` names a contradiction."""
    lowest, highest = options.first_residue, options.first_residue + len(sequence) - 1
    first, last = options.region or (lowest, highest)
    if not lowest <= first <= last <= highest:
        raise InputError(
            "bad_region",
            f"The region {first}-{last} is not a stretch of this sequence, "
            f"which runs from {lowest} to {highest}.",
        )
    residues = sequence[first - lowest : last - lowest + 1]
    named = chain(
        *options.require, *options.forbid, options.bonded, options.unbonded, options.interchain
    )
    for number in named:
        if not first <= number <= last:
            where = "region" if options.region else "sequence"
            raise _contradiction(f"Residue {number} is outside the {where} ({first}-{last}).")
        if residues[number - first] != "C":
            raise _contradiction(f"Residue {number} is {residues[number - first]}, not a cysteine.")
    numbers = [first + offset for offset in Query(residues).offsets]
    return Query(residues, options, _constraints(options, numbers), first - lowest + 1)


def _constraints(options: Options, numbers: list[int]) -> Constraints:
    required, forbidden = _ascending(options.require), _ascending(options.forbid)
    for a, b in required + forbidden:
        if a == b:
            raise _contradiction(f"Cysteine {a} cannot bond to itself.")
    for a, b in sorted(set(required) & set(forbidden)):
        raise _contradiction(f"The bond {a}-{b} is both required and forbidden.")
    for number, count in Counter(chain(*required)).items():
        if count > 1:
            raise _contradiction(f"Cysteine {number} is in {count} required bonds.")
    bonded = {*options.bonded, *chain(*required)}
    for number in sorted(bonded & set(options.unbonded)):
        raise _contradiction(f"Cysteine {number} is given as both bonded and unbonded.")
    for number in sorted(set(options.interchain) & (bonded | set(options.unbonded))):
        other = "bonded within this one" if number in bonded else "unbonded"
        raise _contradiction(f"Cysteine {number} is given as taken by another chain and {other}.")
    unbonded = {*options.unbonded, *options.interchain}
    if options.state_known:
        unbonded = set(numbers) - bonded
    if len(bonded) % 2 and len(bonded) + len(unbonded) == len(numbers):
        raise _contradiction(
            f"An odd number of cysteines ({len(bonded)}) is given as bonded, "
            "and no other is left to pair with."
        )
    rank = {number: index for index, number in enumerate(numbers)}
    return Constraints(
        required=frozenset((rank[a], rank[b]) for a, b in required),
        forbidden=frozenset((rank[a], rank[b]) for a, b in forbidden),
        bonded=frozenset(rank[number] for number in bonded),
        unbonded=frozenset(rank[number] for number in unbonded),
    )


def _ascending(pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    return sorted({(min(pair), max(pair)) for pair in pairs})


def _contradiction(message: str) -> InputError:
    return InputError("bad_constraint", message)
