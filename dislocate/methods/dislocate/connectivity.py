"""Pairing the bonded cysteines: SVR scores, then a maximum-weight perfect matching."""

from collections.abc import Sequence
from itertools import chain, product

import numpy as np

from dislocate.matching.best import best_pattern, open_pairs
from dislocate.methods.dislocate.grhcrf import Floats
from dislocate.methods.dislocate.svr import Pairs, Svr
from dislocate.profiles.profile import Profile
from dislocate.query import Constraints, Query, RankPair

ALL_PAIRS = 200
"""Up to this many bonded cysteines, every pair is scored. With more, a partner is sought among
fewer neighbours and within a stretch, so that time grows no faster than the chain."""
_SHORTEST_REACH = 7
_STRETCH = 1000
_STAND_INS = 10


def connect(
    svr: Svr,
    query: Query,
    profile: Profile,
    bonded: Sequence[int],
    posteriors: Floats | None = None,
) -> tuple[list[RankPair], dict[RankPair, float]]:
    """The best pattern on the `bonded` ranks under the query's constraints, and its scores.

    A cysteine that forbidden bonds leave without a partner stays unpaired. If the user gave it as
    bonded, it takes the cysteine with the highest posterior instead.
    """
    constraints = query.constraints
    taken = set(chain(*constraints.required))
    loose = sorted(set(bonded) - taken)
    reach = max(_SHORTEST_REACH, ALL_PAIRS**2 // max(1, len(loose)))
    stretches = [
        _near_pairs(loose[start : start + _STRETCH], reach)
        for start in range(0, len(loose), _STRETCH)
    ]
    scores = _scores(svr, query, profile, [*chain(*stretches), *constraints.required], bonded)
    # With this added to every score, a pattern with more bonds always weighs more.
    bonus = 1 + 2 * len(loose) * max(map(abs, scores.values()), default=0)
    weights = open_pairs({pair: score + bonus for pair, score in scores.items()}, constraints)
    pairs = list(constraints.required)
    for stretch in stretches:
        pairs += _match({pair: weights[pair] for pair in stretch if pair in weights})
    if not constraints.bonded <= set(chain(*pairs)):
        count = len(query.offsets)
        chances = np.zeros(count) if posteriors is None else posteriors
        others = set(range(count)) - set(bonded) - constraints.unbonded
        stand_ins = sorted(others, key=lambda rank: -chances[rank])[:_STAND_INS]
        for needy, other in product(constraints.bonded, stand_ins):
            weights[min(needy, other), max(needy, other)] = float(chances[other]) - 1
        pairs = best_pattern(weights, constraints, count)
    return sorted(pairs), {pair: scores[pair] for pair in pairs if pair in scores}


def _near_pairs(ranks: Sequence[int], reach: int) -> list[RankPair]:
    return [(a, b) for index, a in enumerate(ranks) for b in ranks[index + 1 : index + 1 + reach]]


def _scores(
    svr: Svr, query: Query, profile: Profile, pairs: Sequence[RankPair], bonded: Sequence[int]
) -> dict[RankPair, float]:
    if not pairs:
        return {}
    row = {rank: index for index, rank in enumerate(sorted({*bonded, *chain(*pairs)}))}
    offsets = [query.offsets[rank] for rank in row]
    scores = svr.scores(Pairs.of(profile, offsets, [(row[a], row[b]) for a, b in pairs]))
    return dict(zip(pairs, scores.tolist(), strict=True))


def _match(weights: dict[RankPair, float]) -> list[RankPair]:
    """Numbered from zero, because the graph has a node for every rank below the highest."""
    ranks = sorted(set(chain(*weights)))
    node = {rank: index for index, rank in enumerate(ranks)}
    edges = {(node[a], node[b]): weight for (a, b), weight in weights.items()}
    return [(ranks[a], ranks[b]) for a, b in best_pattern(edges, Constraints(), len(ranks))]
