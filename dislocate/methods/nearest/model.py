"""The training chains that the method keeps, and the npz file that holds them."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from dislocate.errors import UnavailableError
from dislocate.methods.nearest.all_pairs import Bags, ChainClassifier, Windows
from dislocate.methods.nearest.neighbour import NO_PARTNER, Chain, Templates, by_cysteine_count
from dislocate.profiles.profile import Profile, windows
from dislocate.query import Query

WINDOW = 15
"""The paper states none; this is the GRHCRF's."""
_FILE = "chains.npz"


def score_windows(profile: Profile) -> NDArray[np.int8]:
    """(cysteines, WINDOW × 20): the log-odds around each cysteine."""
    return windows(profile.scores, Query(profile.sequence).offsets, WINDOW).astype(np.int8)


def squashed(scores: NDArray[np.int8]) -> Windows:
    """The logistic function of the log-odds, moved so that a place past the chain's end is zero."""
    return np.asarray(np.tanh(scores / np.float32(2)) / 2, np.float32)


@dataclass(frozen=True)
class Model:
    """`N` chains with `C` cysteines in all. One with a weight is a support vector, and one with a
    bond is a template."""

    ids: NDArray[np.str_]
    """(N,)"""
    weights: NDArray[np.float32]
    """(N,), as in `ChainClassifier`."""
    sizes: NDArray[np.intp]
    """(N,): each chain's number of cysteines."""
    scores: NDArray[np.int8]
    """(C, WINDOW × 20)"""
    offsets: NDArray[np.intp]
    """(C,)"""
    partners: NDArray[np.intp]
    """(C,)"""
    bias: float
    gamma: float

    @cached_property
    def _chains(self) -> list[Chain]:
        rows = (slice(*ends) for ends in pairwise([0, *np.cumsum(self.sizes)]))
        return [
            Chain(str(name), squashed(self.scores[row]), self.offsets[row], self.partners[row])
            for name, row in zip(self.ids, rows, strict=True)
        ]

    @cached_property
    def classifier(self) -> ChainClassifier:
        support = np.flatnonzero(self.weights)
        bags = Bags.of([self._chains[index].windows for index in support])
        return ChainClassifier(bags, self.weights[support], self.bias, self.gamma)

    @cached_property
    def whole_templates(self) -> dict[int, Templates]:
        """By number of cysteines, for a query whose bonding state is open."""
        return by_cysteine_count(self._bonded_chains())

    @cached_property
    def bonded_templates(self) -> dict[int, Templates]:
        """The same chains without their free cysteines, by number of bonded ones."""
        return by_cysteine_count(chain.bonded_only() for chain in self._bonded_chains())

    def _bonded_chains(self) -> list[Chain]:
        return [chain for chain in self._chains if (chain.partners != NO_PARTNER).any()]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez_compressed(folder / _FILE, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / _FILE) as stored:
            arrays = {field.name: stored[field.name] for field in fields(cls)}
        return cls(bias=arrays.pop("bias").item(), gamma=arrays.pop("gamma").item(), **arrays)


@cache
def installed(models_dir: Path) -> Model:
    try:
        return Model.load(models_dir / "nearest")
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise UnavailableError(
            "unavailable", f"The model in {models_dir / 'nearest'} cannot be read: {error}"
        ) from error
