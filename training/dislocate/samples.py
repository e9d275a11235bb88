"""Which proteins each part of the method learns from."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from training.data import Record, load, trainable
from training.dislocate.svr import MOST_BONDS

PER_CLASS = 250
LONGEST = 700
"""Profiles are the cost of training, so the localization model takes a sample of this size."""
LONGEST_ANNOTATED = 1000
OTHER_FREE = 800
"""Bond-free chains of other kingdoms, for the GRHCRF that has no localization."""


@dataclass(frozen=True)
class Samples:
    located: list[Record]
    """For the localization trees."""
    chains: list[Record]
    """For the GRHCRFs: representative chains, of which the localized one takes the eukaryotic."""
    bonded: list[Record]
    """For the SVR."""

    @classmethod
    def load(cls, data: Path) -> Self:
        chains = [each for each in load(data, "chains") if each.fold is not None]
        free = [each for each in chains if not each.eukaryotic and not each.bonds and each.reliable]
        annotated = [
            each
            for each in load(data, "annotated")
            if each.representative
            and len(each.sequence) <= LONGEST_ANNOTATED
            and len(each.bonds) < MOST_BONDS
        ]
        return cls(
            localization_sample(load(data, "localization")),
            [each for each in chains if each.eukaryotic or each.bonds]
            + shuffled(free)[:OTHER_FREE],
            [each for each in chains + annotated if 2 <= len(each.bonds) <= MOST_BONDS],
        )

    @property
    def records(self) -> list[Record]:
        return self.located + self.chains + self.bonded

    def without(self, group: int) -> Self:
        """Less the group's proteins and every homologue of them."""
        parts = (self.located, self.chains, self.bonded)
        return type(self)(*(trainable(part, group) for part in parts))


def localization_sample(records: Iterable[Record]) -> list[Record]:
    """Up to `PER_CLASS` proteins of each kingdom and compartment."""
    classes = defaultdict(list)
    for record in shuffled(records):
        if record.compartment and record.eukaryotic and len(record.sequence) <= LONGEST:
            classes[record.kingdom, record.compartment].append(record)
    return [record for members in classes.values() for record in members[:PER_CLASS]]


def shuffled(records: Iterable[Record]) -> list[Record]:
    """In an order that only their ids decide."""
    return sorted(records, key=lambda record: hashlib.sha256(record.id.encode()).digest())
