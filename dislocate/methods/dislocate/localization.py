"""A tree of RBF SVMs for each kingdom, after BaCelLo (Pierleoni and others, 2006)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dislocate.methods.dislocate.grhcrf import Floats
from dislocate.methods.dislocate.kernel import rbf, squared_norms
from dislocate.options import Compartment
from dislocate.profiles.profile import Profile, one_hot

STRETCHES = (
    slice(None),
    *(slice(length) for length in (20, 40, 60)),
    *(slice(-length, None) for length in (20, 50, 100)),
)
PER_STRETCH = 40

Compartments = tuple[Compartment, ...]
SPLITS: dict[str, tuple[Compartments, Compartments]] = {
    "secretory": (("secretory",), ("mitochondrion", "chloroplast", "nucleus", "cytoplasm")),
    "organelle": (("mitochondrion", "chloroplast"), ("nucleus", "cytoplasm")),
    "nucleus": (("nucleus",), ("cytoplasm",)),
    "chloroplast": (("chloroplast",), ("mitochondrion",)),
}
"""Each node, with the compartments on its positive and its negative side."""


def compositions(profile: Profile, start: int = 0) -> Floats:
    """The profile's and the sequence's composition over each stretch, from `start` on: (280,)."""
    rows = np.hstack([profile.frequencies(), one_hot(profile.sequence)])[start:]
    return np.concatenate([rows[stretch].mean(axis=0) for stretch in STRETCHES])


@dataclass(frozen=True)
class Node:
    scales: Floats
    """√gamma for each feature; zero for the stretches that the node ignores."""
    vectors: Floats
    """The support vectors, unscaled, with only the features that are used."""
    coefficients: Floats
    bias: float

    def margins(self, features: Floats) -> Floats:
        scaled = (features * self.scales)[:, self.scales > 0]
        return rbf(scaled, *self._support) @ self.coefficients + self.bias

    @cached_property
    def _support(self) -> tuple[Floats, Floats]:
        scaled = self.vectors * self.scales[self.scales > 0]
        return scaled, squared_norms(scaled)


Tree = Mapping[str, Node]
"""By the names in `SPLITS`. Only a plant's has the last."""


def classify(tree: Tree | None, profile: Profile) -> Compartment | None:
    """None without a tree, as for kingdom `other`."""
    if tree is None:
        return None
    features = compositions(profile)[None]

    def positive(name: str) -> bool:
        return name in tree and bool(tree[name].margins(features)[0] > 0)

    if positive("secretory"):
        return "secretory"
    if positive("organelle"):
        return "chloroplast" if positive("chloroplast") else "mitochondrion"
    return "nucleus" if positive("nucleus") else "cytoplasm"
