"""The data folder: gzipped JSON Lines, one protein a line, with 1-based positions."""

import gzip
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from dislocate.errors import InputError
from dislocate.options import Compartment, Kingdom

DataSet = Literal["chains", "annotated", "localization", "sp39"]

EUKARYOTES: tuple[Kingdom, ...] = ("animal", "fungi", "plant")
GROUPS = 5
"""Cross-validation joins the 20 folds into this many groups, by their remainder."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    sequence: str
    kingdom: Kingdom | None = None
    bonds: list[tuple[int, int]] = []
    experimental: list[tuple[int, int]] | None = None
    """The bonds with experimental evidence; None when all of them have it."""
    interchain: list[int] = []
    unknown: list[int] = []
    metal: list[int] | None = None
    reliable: bool = True
    representative: bool | None = None
    family: int | str | None = None
    fold: int | None = None
    near_folds: list[int] = []
    """The folds in which it has a homologue."""
    compartment: Compartment | None = None
    locations: list[str] = []
    membrane: bool | None = None
    partition: int | None = None
    source: str | None = None

    @cached_property
    def cysteines(self) -> list[int]:
        """Their positions, by rank."""
        return [position for position, residue in enumerate(self.sequence, 1) if residue == "C"]

    @cached_property
    def bonded(self) -> list[int]:
        """The ascending positions of the cysteines in `bonds`."""
        return sorted(position for bond in self.bonds for position in bond)

    @property
    def eukaryotic(self) -> bool:
        return self.kingdom in EUKARYOTES

    @property
    def group(self) -> int | None:
        """The group of folds in which it is scored."""
        return None if self.fold is None else self.fold % GROUPS

    def near(self, group: int) -> bool:
        """Whether it is in the group or has a homologue there."""
        return self.group == group or any(fold % GROUPS == group for fold in self.near_folds)


def load(folder: Path, name: DataSet) -> list[Record]:
    path = folder / f"{name}.jsonl.gz"
    if not path.is_file():
        raise InputError("bad_data", f"The data folder has no file {path}.")
    with gzip.open(path) as lines:
        return [Record.model_validate_json(line) for line in lines]


def trainable(records: Iterable[Record], *groups: int) -> list[Record]:
    """The records that a model tested on these groups may learn from."""
    return [record for record in records if not any(map(record.near, groups))]


def tested(records: Iterable[Record], group: int) -> list[Record]:
    return [record for record in records if record.group == group]
