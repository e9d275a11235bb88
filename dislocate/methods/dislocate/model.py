"""The trained parameters, and the npz files that hold them."""

from dataclasses import astuple, dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from dislocate.errors import UnavailableError
from dislocate.methods.call import Evidence
from dislocate.methods.dislocate.bonding_state import AUTOMATON, BondingState, StateModel
from dislocate.methods.dislocate.grhcrf import Grhcrf
from dislocate.methods.dislocate.localization import Node, Tree, classify
from dislocate.methods.dislocate.svr import Kernel, Pairs, Scales, Svr
from dislocate.options import Compartment, Kingdom
from dislocate.profiles.profile import Profile
from dislocate.query import Constraints

_Parts = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Model:
    trees: dict[str, Tree]
    """By kingdom."""
    localized: StateModel
    unlocalized: StateModel
    """For a protein whose compartment is neither predicted nor given."""
    svr: Svr

    def localize(self, profile: Profile, kingdom: Kingdom | None) -> Compartment | None:
        return classify(self.trees.get(str(kingdom)), profile)

    def bonding_state(self, evidence: Evidence, constraints: Constraints) -> BondingState:
        model = self.localized if evidence.compartment else self.unlocalized
        return model.predict(evidence.profile, evidence.compartment, constraints)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        nodes = {
            f"{kingdom}.{name}": _fields(node) | {"vectors": node.vectors.astype(np.float16)}
            for kingdom, tree in self.trees.items()
            for name, node in tree.items()
        }
        _write(folder / "localization.npz", nodes)
        states = {
            name: {
                "weights": model.grhcrf.weights,
                "move_weights": model.grhcrf.move_weights,
                "calibration": model.calibration,
            }
            for name, model in (("localized", self.localized), ("unlocalized", self.unlocalized))
        }
        _write(folder / "bonding-state.npz", states)
        kernel = self.svr.kernel
        svr = {"coefficients": self.svr.coefficients, "bias": self.svr.bias}
        _write(
            folder / "connectivity.npz",
            {"basis": _fields(kernel.basis), "svr": svr | {"scales": astuple(kernel.scales)}},
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        trees: dict[str, dict[str, Node]] = {}
        for key, node in _read(folder / "localization.npz").items():
            kingdom, name = key.split(".")
            trees.setdefault(kingdom, {})[name] = Node(**node)
        states = {
            name: StateModel(
                Grhcrf(AUTOMATON, part["weights"], part["move_weights"]),
                tuple(part["calibration"].tolist()),
            )
            for name, part in _read(folder / "bonding-state.npz").items()
        }
        parts = _read(folder / "connectivity.npz")
        kernel = Kernel(Pairs(**parts["basis"]), Scales(*parts["svr"]["scales"].tolist()))
        svr = Svr(kernel, parts["svr"]["coefficients"], float(parts["svr"]["bias"]))
        return cls(dict(trees), states["localized"], states["unlocalized"], svr)


@cache
def installed(models_dir: Path) -> Model:
    try:
        return Model.load(models_dir / "dislocate")
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise UnavailableError(
            "unavailable", f"The model in {models_dir / 'dislocate'} cannot be read: {error}"
        ) from error


def _fields(value: Node | Pairs) -> dict[str, NDArray[Any]]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def _write(path: Path, parts: _Parts) -> None:
    arrays = {f"{key}.{name}": value for key, part in parts.items() for name, value in part.items()}
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _read(path: Path) -> _Parts:
    parts: _Parts = {}
    with np.load(path) as arrays:
        for key, array in arrays.items():
            part, _, name = key.rpartition(".")
            parts.setdefault(part, {})[name] = array
    return parts
