"""Fitting each kingdom's tree of SVMs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.svm import SVC

from dislocate.methods.dislocate.kernel import rbf
from dislocate.methods.dislocate.localization import PER_STRETCH, SPLITS, Node, Tree, compositions
from dislocate.options import Kingdom
from dislocate.profiles import Profile
from training.data import EUKARYOTES, Record


class NodeSettings(NamedTuple):
    gammas: tuple[float, ...]
    """For each of `STRETCHES`."""
    cost: float
    cuts: tuple[int, ...] = (0,)
    """Each protein is shown once for each of these, less that many of its first residues."""


NODES = {
    # Structures and mature peptides have lost the signal peptide, so this node also learns
    # from proteins without their start.
    "secretory": NodeSettings((30, 1, 1, 1, 0, 0, 0), cost=1, cuts=(0, 30)),
    "organelle": NodeSettings((30, 2, 2, 2, 0.5, 0.5, 0.5), cost=1),
    "nucleus": NodeSettings((100, 0, 0, 0, 0, 0, 0), cost=1),
    "chloroplast": NodeSettings((30, 3, 3, 3, 0, 0, 0), cost=2),
}
FOREIGN_WEIGHT = 0.5
"""What a protein of another kingdom counts for."""


def fit_trees(records: Sequence[Record], profiles: Mapping[str, Profile]) -> dict[str, Tree]:
    trees: dict[str, Tree] = {}
    for kingdom in EUKARYOTES:
        usable = [
            each for each in records if kingdom == "plant" or each.compartment != "chloroplast"
        ]
        names = [name for name in SPLITS if kingdom == "plant" or name != "chloroplast"]
        trees[kingdom] = {name: _fit_node(name, kingdom, usable, profiles) for name in names}
    return trees


def _fit_node(
    name: str, kingdom: Kingdom, records: Sequence[Record], profiles: Mapping[str, Profile]
) -> Node:
    (positive, negative), settings = SPLITS[name], NODES[name]
    examples = [
        (record, min(cut, len(record.sequence) // 2))
        for record in records
        for cut in settings.cuts
        if record.compartment in positive + negative
    ]
    features = np.array([compositions(profiles[each.sequence], cut) for each, cut in examples])
    sides = np.array([record.compartment in positive for record, _ in examples])
    weights = np.array([1.0 if each.kingdom == kingdom else FOREIGN_WEIGHT for each, _ in examples])
    # The two sides weigh the same, whatever their sizes.
    for side in sides, ~sides:
        weights[side] *= len(sides) / 2 / weights[side].sum()
    scales = np.sqrt(np.repeat(np.array(settings.gammas, np.float32), PER_STRETCH))
    fitted = SVC(kernel="precomputed", C=settings.cost)
    fitted.fit(rbf(features * scales, features * scales), sides, sample_weight=weights)
    vectors = features[fitted.support_][:, scales > 0].astype(np.float16)
    return Node(scales, vectors, fitted.dual_coef_[0], float(fitted.intercept_[0]))
