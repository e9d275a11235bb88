"""The table of methods, from the most accurate to the least. Importing it loads no model.

A method's `function` takes `(query, evidence, run)` and returns a `Call`. It is called from
several threads, and `evidence` is None unless the method uses profiles.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from dislocate.encoder.catalogue import ENCODERS
from dislocate.errors import UnavailableError
from dislocate.methods.esm.stages import ACCURATE, FAST, FIRST_LOOK
from dislocate.settings import Settings


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    function: str
    models: tuple[str, ...]
    """Its folders under `Settings.models_dir`."""
    encoders: tuple[str, ...] = ()
    uses_profiles: bool = False

    def missing(self, settings: Settings) -> str | None:
        """What keeps the method from running and the command that mends it, or None."""
        for folder in self.models:
            if not (settings.models_dir / folder).is_dir():
                return f"The folder {settings.models_dir} holds no model named {folder}."
        if not all(ENCODERS[name].path(settings).exists() for name in self.encoders):
            return (
                f"Its language model is not prepared: run `dislocate setup --method {self.name}`."
            )
        if self.uses_profiles:
            from dislocate.profiles import database

            return database.missing(settings)
        return None

    def version(self, settings: Settings) -> str:
        """A digest of the method's trained parameters."""
        return _digest(tuple(settings.models_dir / folder for folder in self.models))


METHODS = {
    method.name: method
    for method in (
        Method(
            "esm",
            "Protein language model (ESM-2 650M); the most accurate",
            "dislocate.methods.esm.method:predict_accurate",
            models=(ACCURATE.model, FIRST_LOOK.model),
            encoders=(FIRST_LOOK.encoder, ACCURATE.encoder),
        ),
        Method(
            "esm-fast",
            "Smaller language model (ESM-2 150M), for proteomes and small machines",
            "dislocate.methods.esm.method:predict_fast",
            models=(FAST.model, FIRST_LOOK.model),
            encoders=(FIRST_LOOK.encoder, FAST.encoder),
        ),
        Method(
            "dislocate",
            "DISLOCATE (2011): profile, localization, GRHCRF, SVR and matching",
            "dislocate.methods.dislocate.method:predict",
            models=("dislocate",),
            uses_profiles=True,
        ),
        Method(
            "nearest",
            "Vincent (2008): chain kernel and nearest neighbour",
            "dislocate.methods.nearest.method:predict",
            models=("nearest", "dislocate"),
            uses_profiles=True,
        ),
    )
}
DEFAULT_METHOD = "esm"
SERVER_METHODS = ("esm", "dislocate", "nearest")


def chosen_methods(names: Sequence[str], settings: Settings) -> list[Method]:
    """The named methods in the table's order; a missing one raises `UnavailableError`."""
    names = names or [DEFAULT_METHOD]
    methods = [method for method in METHODS.values() if method.name in names or "all" in names]
    for method in methods:
        if cause := method.missing(settings):
            raise UnavailableError("unavailable", f"Method {method.name} is unavailable. {cause}")
    return methods


def versions(methods: Sequence[Method], settings: Settings) -> dict[str, str]:
    """Everything besides the sequence and the options that decides a result."""
    from dislocate import __version__

    found = {"program": __version__} | {method.name: method.version(settings) for method in methods}
    if any(method.encoders for method in methods):
        found["first_look"] = "on" if settings.first_look else "off"
    if any(method.uses_profiles for method in methods):
        from dislocate.profiles import database

        searched = database.open_database(settings)
        found["database"] = searched.version
        found["prefilter"] = "on" if settings.prefilter and searched.indexed else "off"
    return found


@cache
def _digest(folders: tuple[Path, ...]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.suffix in {".npz", ".onnx", ".json"}:
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
