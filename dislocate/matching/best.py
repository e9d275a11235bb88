"""The heaviest pattern that obeys the user's constraints (Edmonds' algorithm)."""

from collections.abc import Mapping
from itertools import chain

import rustworkx

from dislocate.errors import InputError
from dislocate.query import Constraints, RankPair

Weights = Mapping[RankPair, float]

_RESOLUTION = 10**6
"""rustworkx takes integer weights."""
_SPARE_PARTNERS = 3


def open_pairs(weights: Weights, constraints: Constraints) -> dict[RankPair, float]:
    """The pairs that the constraints leave undecided."""
    taken = constraints.unbonded | set(chain(*constraints.required))
    return {
        pair: weight
        for pair, weight in weights.items()
        if pair not in constraints.forbidden and taken.isdisjoint(pair)
    }


def strongest_pairs(weights: Weights, partners: int) -> dict[RankPair, float]:
    """Keep each cysteine's heaviest pairs, so that matching stays quick on large graphs."""
    seen: dict[int, int] = {}
    kept = {}
    for pair, weight in sorted(weights.items(), key=lambda item: -item[1]):
        if min(seen.get(rank, 0) for rank in pair) < partners:
            kept[pair] = weight
        for rank in pair:
            seen[rank] = seen.get(rank, 0) + 1
    return kept


def best_pattern(weights: Weights, constraints: Constraints, count: int) -> list[RankPair]:
    """The matching of `count` cysteines with the largest sum of weights, required bonds included.

    A weight is the gain of a bond over leaving both ends unpaired, and may be negative.
    Every cysteine in `constraints.bonded` gets a partner, so a perfect matching of a bonding state
    is asked for by naming each cysteine as bonded or unbonded. Pairs absent from `weights` are
    used only where the constraints cannot be met without them.
    """
    candidates = open_pairs(weights, constraints)
    needy = constraints.bonded - set(chain(*constraints.required))
    pairs = _match(candidates, needy)
    if not needy <= set(chain(*pairs)):
        floor = -(1 + sum(map(abs, candidates.values())))
        for partners in (_SPARE_PARTNERS, _SPARE_PARTNERS + len(constraints.forbidden)):
            spare = _neighbour_pairs(constraints, count, partners)
            pairs = _match(dict.fromkeys(spare, floor) | candidates, needy)
            if needy <= set(chain(*pairs)):
                break
        else:
            raise InputError(
                "bad_constraint",
                "No pattern gives every bonded cysteine a partner without using a forbidden bond "
                "or a cysteine known to be unbonded.",
            )
    return sorted([*pairs, *constraints.required])


def _neighbour_pairs(constraints: Constraints, count: int, partners: int) -> list[RankPair]:
    """Allowed pairs between each undecided cysteine and the next few."""
    taken = constraints.unbonded | set(chain(*constraints.required))
    ranks = [rank for rank in range(count) if rank not in taken]
    return [
        (a, b)
        for index, a in enumerate(ranks)
        for b in ranks[index + 1 : index + 1 + partners]
        if (a, b) not in constraints.forbidden
    ]


def _match(weights: Weights, needy: frozenset[int]) -> list[RankPair]:
    # The bonus for covering a needy cysteine outweighs any choice among the pairs.
    scaled = {pair: round(weight * _RESOLUTION) for pair, weight in weights.items()}
    bonus = 1 + sum(map(abs, scaled.values()))
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph(multigraph=False)
    gains = ((a, b, w + bonus * ((a in needy) + (b in needy))) for (a, b), w in scaled.items())
    graph.extend_from_weighted_edge_list(sorted(edge for edge in gains if edge[2] > 0))
    return [(min(pair), max(pair)) for pair in rustworkx.max_weight_matching(graph, weight_fn=int)]
