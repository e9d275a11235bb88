"""What a method is given and what it answers, in cysteine ranks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dislocate.options import Compartment
from dislocate.query import Query, RankPair
from dislocate.result import Bond, Cysteine, Pattern, Prediction, Template

if TYPE_CHECKING:
    from dislocate.profiles import Profile

SMALLEST_LISTED_PAIR = 0.01


@dataclass(frozen=True)
class Evidence:
    """What the profile methods share, computed once for each protein."""

    profile: "Profile"
    compartment: Compartment | None
    """None for kingdom `other`."""


@dataclass(frozen=True)
class Call:
    """One method's answer. A probability is calibrated, or left out."""

    pairs: Sequence[RankPair]
    bonded_probability: Sequence[float] | None = None
    metal_probability: Sequence[float] | None = None
    pair_probability: Mapping[RankPair, float] = field(default_factory=dict)
    pair_score: Mapping[RankPair, float] = field(default_factory=dict)
    probability: float | None = None
    alternatives: Sequence[tuple[Sequence[RankPair], float]] = ()
    template: Template | None = None
    notes: Sequence[str] = ()

    def prediction(self, method: str, query: Query) -> Prediction:
        def bonds(pairs: Iterable[RankPair]) -> list[Bond]:
            return [
                Bond(
                    a=query.position(pair[0]),
                    b=query.position(pair[1]),
                    probability=_rounded(self.pair_probability.get(pair)),
                    score=_rounded(self.pair_score.get(pair)),
                )
                for pair in sorted(pairs)
            ]

        def of_rank(values: Sequence[float] | None, rank: int) -> float | None:
            return None if values is None else _rounded(values[rank])

        paired = {rank for pair in self.pairs for rank in pair}
        return Prediction(
            method=method,
            cysteines=[
                Cysteine(
                    position=query.position(rank),
                    bonded=rank in paired,
                    probability=of_rank(self.bonded_probability, rank),
                    metal_probability=(
                        None if rank in paired else of_rank(self.metal_probability, rank)
                    ),
                )
                for rank in range(len(query.offsets))
            ],
            bonds=bonds(self.pairs),
            probability=_rounded(self.probability),
            alternatives=[
                Pattern(bonds=bonds(pairs), probability=_rounded(probability))
                for pairs, probability in self.alternatives
            ],
            pairs=bonds(
                pair for pair, p in self.pair_probability.items() if p >= SMALLEST_LISTED_PAIR
            ),
            template=self.template,
            notes=list(self.notes),
        )


def _rounded(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.4g}")
