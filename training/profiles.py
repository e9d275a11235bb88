"""Profiles for training, made by the code that prediction uses and kept in the same cache."""

import sys
from collections.abc import Iterable

from dislocate.pipeline import BATCH_RECORDS
from dislocate.profiles import Profile, profiles
from dislocate.run import Run
from training.data import Record


def profiles_of(records: Iterable[Record], run: Run) -> dict[str, Profile]:
    """Each record's profile, by its sequence. An interrupted call resumes from `run.cache`."""
    sequences = list(dict.fromkeys(record.sequence for record in records))
    found: dict[str, Profile] = {}
    for start in range(0, len(sequences), BATCH_RECORDS):
        batch = sequences[start : start + BATCH_RECORDS]
        found.update(zip(batch, profiles(batch, run), strict=True))
        if sys.stderr.isatty():
            end = "\n" if len(found) == len(sequences) else ""
            print(f"\rProfiles: {len(found):,} of {len(sequences):,}", end=end, file=sys.stderr)
    return found
