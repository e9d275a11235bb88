"""Sums and rankings over matchings, by dynamic programming along the sequence.

Cysteines are decided in order. A state is the set of later cysteines that are already taken, as a
bit mask counted from the current one, so each path through the states is one matching.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

REACH = 63
"""The largest difference of ranks that a mask can hold."""

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Choices(NamedTuple):
    """What one cysteine may do: bond the cysteine so many ranks ahead, or, for 0, stay unpaired."""

    ahead: Indices
    weight: Floats


class _Layer(NamedTuple):
    """The moves from one cysteine's states to the next one's, in order of `source`."""

    source: Indices
    target: Indices
    ahead: Indices
    """-1 where the cysteine was already taken."""
    weight: Floats
    states: int


class Lattice:
    def __init__(
        self, choices: Sequence[Choices], sure: Sequence[int], width: int, margin: float
    ) -> None:
        """Keep the `width` heaviest states of each layer that lie within `margin` of the best.

        The path whose `ahead` values are `sure` is always kept, so at least one is complete.
        """
        self._layers: list[_Layer] = []
        self._forward: list[Floats] = []
        masks, forward, kept = np.zeros(1, np.uint64), np.zeros(1), 0
        for (ahead, weight), own in zip(choices, sure, strict=True):
            ahead, weight = np.append(ahead, -1), np.append(weight, 0.0)
            bits = np.uint64(1) << ahead.clip(0).astype(np.uint64)
            allowed = masks[:, None] & (bits | np.uint64(1)) == 0
            allowed[:, -1] = masks & np.uint64(1) == 1
            source, move = np.nonzero(allowed)
            reached = (masks[source] | bits[move]) >> np.uint64(1)
            masks, target = np.unique(reached, return_inverse=True)
            total = _log_sums(forward[source] + weight[move], target, len(masks))

            kept = (kept | 1 << max(own, 0)) >> 1
            alive = total >= total.max() - margin
            if alive.sum() > width:
                alive[np.argpartition(-total, width)[width:]] = False
            alive |= masks == kept
            used = alive[target]
            renumbered = (np.cumsum(alive) - 1)[target[used]]
            move = move[used]
            layer = _Layer(source[used], renumbered, ahead[move], weight[move], len(forward))
            self._layers.append(layer)
            self._forward.append(forward)
            masks, forward = masks[alive], total[alive]
        self.log_total = float(forward[0])

    def marginals(self) -> Iterator[tuple[int, Floats]]:
        """For each cysteine, from the last: its rank, and the probability of each `ahead`."""
        backward = np.zeros(1)
        for rank, layer in reversed(list(enumerate(self._layers))):
            onward = layer.weight + backward[layer.target]
            share = np.exp(self._forward[rank][layer.source] + onward - self.log_total)
            yield rank, np.bincount(layer.ahead + 1, share, minlength=2)[1:].astype(float)
            backward = _log_sums(onward, layer.source, layer.states)

    def ranked(self) -> Iterator[tuple[list[int], float]]:
        """Each path's `ahead` values and its weight, the heaviest first.

        A path is a prefix of an earlier one, one other move, and the best way on from there.
        """
        onward: list[Floats] = []
        best = np.zeros(1)
        for layer in reversed(self._layers):
            onward.append(layer.weight + best[layer.target])
            best = np.full(layer.states, -np.inf)
            np.maximum.at(best, layer.source, onward[-1])
        onward.reverse()

        tie = count()
        queue: list[tuple[float, int, list[int], int, int]] = [(-best[0], next(tie), [], 0, -1)]
        while queue:
            loss, _, earlier, depth, move = heapq.heappop(queue)
            moves = [*earlier[:depth], move] if move >= 0 else []
            for rank in range(len(moves), len(self._layers)):
                state = self._layers[rank - 1].target[moves[-1]] if moves else 0
                first, stop = np.searchsorted(self._layers[rank].source, (state, state + 1))
                values = onward[rank][first:stop]
                chosen = int(values.argmax())
                for other, regret in enumerate((values[chosen] - values).tolist()):
                    if other != chosen and regret < np.inf:
                        detour = (loss + regret, next(tie), moves, rank, first + other)
                        heapq.heappush(queue, detour)
                moves.append(first + chosen)
            steps = zip(self._layers, moves, strict=True)
            yield [int(layer.ahead[move]) for layer, move in steps], -float(loss)


def _log_sums(values: Floats, groups: Indices, size: int) -> Floats:
    sums = np.full(size, -np.inf)
    np.logaddexp.at(sums, groups, values)
    return sums
