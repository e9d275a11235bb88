"""Join the windows' verdicts, and decode one pattern for the whole protein."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from dislocate.matching.distribution import distribution
from dislocate.methods.call import Call
from dislocate.methods.esm.calibration import Verdict
from dislocate.methods.esm.windows import CYSTEINE_OVERLAP, OVERLAP
from dislocate.query import Query, RankPair

ALTERNATIVES = 5


def decode(query: Query, verdicts: Iterable[tuple[range, Verdict]]) -> Call:
    """Where windows overlap, the one in which a cysteine lies further from a cut counts more."""
    count, length = len(query.offsets), len(query.sequence)
    gains: dict[RankPair, float] = defaultdict(float)
    trust: dict[RankPair, float] = defaultdict(float)
    metal, metal_trust = np.zeros(count), np.zeros(count)
    for window, verdict in verdicts:
        ranks = np.arange(len(verdict.metal)) + bisect_left(query.offsets, window.start)
        offsets = np.array(query.offsets[ranks[0] : ranks[-1] + 1])
        depth = np.minimum(
            offsets - window.start + 1 if window.start else length,
            window.stop - offsets if window.stop < length else np.full(len(ranks), length),
        )
        metal[ranks] += depth * verdict.metal
        metal_trust[ranks] += depth
        a, b = np.triu_indices(len(ranks), 1)
        pairs = zip(ranks[a].tolist(), ranks[b].tolist(), strict=True)
        weights = np.minimum(depth[a], depth[b]) ** 2
        for pair, gain, weight in zip(
            pairs, verdict.gains[a, b].tolist(), weights.tolist(), strict=True
        ):
            gains[pair] += weight * gain
            trust[pair] += weight

    merged = {pair: gain / trust[pair] for pair, gain in gains.items()}
    found = distribution(merged, query.constraints, count, 1 + ALTERNATIVES)
    (pattern, probability), *alternatives = found.patterns
    unseen = len(merged) < count * (count - 1) // 2
    return Call(
        pairs=pattern,
        bonded_probability=found.bonded,
        metal_probability=(1 / (1 + np.exp(-metal / metal_trust))).tolist(),
        pair_probability=found.pairs,
        probability=probability,
        alternatives=alternatives,
        notes=[_WINDOWS_NOTE] if unseen else [],
    )


_WINDOWS_NOTE = (
    f"The sequence was read in overlapping windows: a bond that spans {OVERLAP} residues or more, "
    f"or {CYSTEINE_OVERLAP} cysteines or more, may not have been seen."
)
