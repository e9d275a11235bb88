"""Where the cysteines lie, as the network's inputs."""

import numpy as np
from numpy.typing import NDArray

_GAP_EDGES = np.array([*range(1, 17), 18, 20, 23, 26, 30, 35, 42, 50, 64, 90, 128, 192, 300])
_ORDER_EDGES = np.array([1, 2, 3, 4, 5, 6, 8, 12, 20])
_END_EDGES = np.array([1, 3, 6, 12, 20, 30, 50, 100, 200])
PAIR_FEATURES = len(_GAP_EDGES) + len(_ORDER_EDGES) + 2
CYSTEINE_FEATURES = 2 * len(_END_EDGES)


def layout(
    length: int, offsets: NDArray[np.int64]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Thermometer codes for a window with n cysteines at `offsets`.

    Returns (n, CYSTEINE_FEATURES), the distances to the window's ends, and (n, n, PAIR_FEATURES),
    the separation in residues and in cysteines, its direction, and whether the latter is odd.
    """
    ends = np.stack([offsets, length - 1 - offsets], axis=1)
    ranks = np.arange(len(offsets))
    gap, order = (values[None, :, None] - values[:, None, None] for values in (offsets, ranks))
    pair = [abs(gap) >= _GAP_EDGES, abs(order) >= _ORDER_EDGES, np.sign(order), order % 2]
    return (
        (ends[..., None] >= _END_EDGES).reshape(len(offsets), -1).astype(np.float32),
        np.concatenate(pair, axis=2).astype(np.float32),
    )
