"""Fitting each kingdom's tree of SVMs."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from dislocate.methods.dislocate.grhcrf import Floats
from dislocate.methods.dislocate.kernel import rbf
from dislocate.methods.dislocate.localization import PER_STRETCH, SPLITS, Node, Tree, compositions
from dislocate.profiles import Profile
from training.data import EUKARYOTES, Record

NODES = {
    "secretory": ((30, 3, 3, 3, 0, 0, 0), 2.0),
    "organelle": ((30, 3, 3, 3, 1, 1, 1), 2.0),
    "nucleus": ((50, 0, 0, 0, 0, 0, 0), 2.0),
    "chloroplast": ((30, 3, 3, 3, 0, 0, 0), 2.0),
}
"""Each node's gamma for each stretch, and its C."""


def fit_trees(records: Sequence[Record], profiles: Mapping[str, Profile]) -> dict[str, Tree]:
    features = np.array([compositions(profiles[record.sequence]) for record in records])
    trees: dict[str, Tree] = {}
    for kingdom in EUKARYOTES:
        own = np.array([record.kingdom == kingdom for record in records])
        tree = {}
        for name, (positive, negative) in SPLITS.items():
            sides = np.array(
                [
                    (each.compartment in positive) - (each.compartment in negative)
                    for each in records
                ]
            )
            rows = own & (sides != 0)
            if len(set(sides[rows])) == 2:
                tree[name] = _fit_node(name, features[rows], sides[rows])
        trees[kingdom] = tree
    return trees


def _fit_node(name: str, features: Floats, sides: NDArray[np.int_]) -> Node:
    gammas, cost = NODES[name]
    scales = np.sqrt(np.repeat(np.array(gammas, np.float32), PER_STRETCH))
    fitted = SVC(kernel="precomputed", C=cost, class_weight="balanced")
    fitted.fit(rbf(features * scales, features * scales), sides)
    vectors = features[fitted.support_][:, scales > 0].astype(np.float16)
    return Node(scales, vectors, fitted.dual_coef_[0], float(fitted.intercept_[0]))
