"""Overlapping windows, so that time and memory grow linearly with a protein's length."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil

from dislocate.encoder.catalogue import LONGEST_WINDOW

MOST_CYSTEINES = 64
"""In one window: the network's cost grows with the square of this."""
OVERLAP = 256
"""Residues. 99% of the bonds in the training data span fewer."""
CYSTEINE_OVERLAP = 24


def windows(length: int, offsets: Sequence[int]) -> list[range]:
    """Stretches of a sequence whose cysteines lie at `offsets`.

    Two cysteines share a window if they are closer than `OVERLAP` residues and also closer than
    `CYSTEINE_OVERLAP` in the order of the cysteines.
    """
    found = []
    start = 0
    while True:
        left = max(1, ceil((length - start - OVERLAP) / (LONGEST_WINDOW - OVERLAP)))
        stop = min(length, start + OVERLAP + ceil((length - start - OVERLAP) / left))
        first = bisect_left(offsets, start)
        if first + MOST_CYSTEINES < len(offsets):
            stop = min(stop, offsets[first + MOST_CYSTEINES])
        found.append(range(start, stop))
        if stop == length:
            return found
        end = bisect_left(offsets, stop)
        dense = end - CYSTEINE_OVERLAP > first
        start = max(stop - OVERLAP, offsets[end - CYSTEINE_OVERLAP - 1] + 1 if dense else 0)
