"""The radial basis function that the SVMs and the SVR share."""

import numpy as np

from dislocate.methods.dislocate.grhcrf import Floats


def rbf(left: Floats, right: Floats, right_norms: Floats | None = None) -> Floats:
    """exp(−|x − y|²) for each row x of `left` and y of `right`. Scale the rows by √gamma."""
    kernel = left @ right.T
    kernel *= 2
    kernel -= squared_norms(left)[:, None]
    kernel -= squared_norms(right) if right_norms is None else right_norms
    return np.exp(kernel, out=kernel)


def squared_norms(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))
