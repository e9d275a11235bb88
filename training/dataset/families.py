"""Representatives, families and folds, from a table of homologous pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import rustworkx

Homologues = Mapping[str, Mapping[str, float]]
"""For each sequence, its homologues and the identity to each, from 0 to 1. Symmetric."""


def representatives(sequences: Iterable[str], homologues: Homologues, identity: float) -> list[str]:
    """Keep each sequence, best first, unless a kept one is at least this identical to it."""
    kept: dict[str, None] = {}
    for sequence in sequences:
        if not any(
            share >= identity and other in kept for other, share in homologues[sequence].items()
        ):
            kept[sequence] = None
    return list(kept)


def families(sequences: Sequence[str], homologues: Homologues) -> dict[str, int]:
    """Number the connected components of the homologues among `sequences`, the largest first."""
    graph: rustworkx.PyGraph[str, None] = rustworkx.PyGraph(multigraph=False)
    node = {sequence: graph.add_node(sequence) for sequence in dict.fromkeys(sequences)}
    graph.add_edges_from_no_data(
        [(node[one], node[other]) for one in node for other in homologues[one] if other in node]
    )
    components = sorted(rustworkx.connected_components(graph), key=lambda c: (-len(c), min(c)))
    return {graph[index]: family for family, members in enumerate(components) for index in members}


def folds(family_of: Mapping[str, int], count: int) -> dict[str, int]:
    """Deal whole families, the largest first, each to the fold that is then the smallest."""
    sizes = [0] * count
    fold_of = {}
    for family, size in sorted(Counter(family_of.values()).items()):
        fold_of[family] = sizes.index(min(sizes))
        sizes[fold_of[family]] += size
    return {sequence: fold_of[family] for sequence, family in family_of.items()}


def near_folds(fold_of: Mapping[str, int], homologues: Homologues) -> dict[str, list[int]]:
    """The folds in which each sequence has itself or a homologue."""
    near = defaultdict(set)
    for sequence, fold in fold_of.items():
        for other in (sequence, *homologues[sequence]):
            near[other].add(fold)
    return {sequence: sorted(found) for sequence, found in near.items()}
