"""Connectivity by the nearest neighbour (equations 5 to 8)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dislocate.methods.nearest.all_pairs import Windows
from dislocate.query import Constraints, RankPair
from dislocate.result import Template

NO_PARTNER = -1


@dataclass(frozen=True)
class Chain:
    """The `n` cysteines of a training chain."""

    id: str
    windows: Windows
    """(n, D)"""
    offsets: NDArray[np.intp]
    """(n,): where each is in the sequence."""
    partners: NDArray[np.intp]
    """(n,): the rank that each is bonded to, or `NO_PARTNER`."""

    def bonded_only(self) -> "Chain":
        bonded = np.flatnonzero(self.partners != NO_PARTNER)
        partners = np.searchsorted(bonded, self.partners[bonded])
        return Chain(self.id, self.windows[bonded], self.offsets[bonded], partners)


@dataclass(frozen=True)
class Templates:
    """`T` chains with the same number `n` of cysteines."""

    ids: list[str]
    windows: Windows
    """(T, n * D)"""
    separations: NDArray[np.intp]
    """(T, n - 1): the cysteine separation profiles."""
    partners: NDArray[np.intp]
    """(T, n)"""

    @classmethod
    def of(cls, chains: Sequence[Chain]) -> Self:
        return cls(
            [chain.id for chain in chains],
            np.stack([chain.windows.ravel() for chain in chains]),
            np.stack([np.diff(chain.offsets) for chain in chains]),
            np.stack([chain.partners for chain in chains]),
        )

    def tuple_distances(self, windows: Windows) -> NDArray[np.float32]:
        """(T,), equation 6. The tuple kernel is the dot product of the windows laid end to end,
        so `sqrt(K(x, x) - 2 K(x, y) + K(y, y))` is their Euclidean distance."""
        difference = self.windows - windows.ravel()
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", difference, difference)))

    def separation_distances(self, offsets: NDArray[np.intp]) -> NDArray[np.intp]:
        """(T,), equation 7."""
        return np.asarray(np.abs(self.separations - np.diff(offsets)).sum(axis=1))

    def pattern(self, index: int, ranks: Sequence[int]) -> list[RankPair]:
        """A template's bonds, carried over to the cysteines with these ranks."""
        return [(ranks[a], ranks[b]) for a, b in enumerate(self.partners[index]) if a < b]

    def obeying(self, ranks: Sequence[int], constraints: Constraints) -> NDArray[np.bool_]:
        """(T,): whose pattern meets the constraints. `ranks` holds all that must be bonded."""
        column = {rank: index for index, rank in enumerate(ranks)}
        paired = self.partners != NO_PARTNER
        allowed = np.ones(len(self.ids), bool)
        allowed &= paired[:, [column[rank] for rank in constraints.bonded]].all(axis=1)
        allowed &= ~paired[:, [column[r] for r in constraints.unbonded if r in column]].any(axis=1)
        for a, b in constraints.required:
            allowed &= self.partners[:, column[a]] == column[b]
        for a, b in constraints.forbidden:
            if a in column and b in column:
                allowed &= self.partners[:, column[a]] != column[b]
        return allowed

    def nearest(
        self,
        windows: Windows,
        offsets: NDArray[np.intp],
        ranks: Sequence[int],
        constraints: Constraints,
    ) -> tuple[list[RankPair], Template] | None:
        """The pattern of the nearest template that obeys the constraints, if any does.

        `windows` and `offsets` are those of all the query's cysteines, of which `ranks` take part.
        """
        allowed = np.flatnonzero(self.obeying(ranks, constraints))
        if not len(allowed):
            return None
        evolutionary = self.tuple_distances(windows[list(ranks)])
        product = evolutionary * self.separation_distances(offsets[list(ranks)])
        # Equal separation profiles make the product zero, so the tuple distance breaks ties.
        best = allowed[np.lexsort((evolutionary[allowed], product[allowed]))[0]]
        template = Template(id=self.ids[best], distance=round(float(product[best]), 2))
        return self.pattern(best, ranks), template


def by_cysteine_count(chains: Iterable[Chain]) -> dict[int, Templates]:
    groups = defaultdict(list)
    for chain in chains:
        groups[len(chain.offsets)].append(chain)
    return {count: Templates.of(group) for count, group in groups.items()}
