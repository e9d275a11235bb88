"""Which proteins each part of the method learns from."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

from training.data import Record

PER_CLASS = 250
LONGEST = 700
"""Profiles are the cost of training, so the localization model takes a sample of this size."""


def localization_sample(records: Iterable[Record]) -> list[Record]:
    """Up to `PER_CLASS` proteins of each kingdom and compartment, in an order set by their ids."""
    classes = defaultdict(list)
    for record in sorted(records, key=lambda each: hashlib.sha256(each.id.encode()).digest()):
        if record.compartment and record.eukaryotic and len(record.sequence) <= LONGEST:
            classes[record.kingdom, record.compartment].append(record)
    return [record for members in classes.values() for record in members[:PER_CLASS]]
