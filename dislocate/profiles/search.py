"""Sequences in, profiles out: the cache, then one prefilter for all, then PSI-BLAST for each."""

import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np

from dislocate.profiles.database import CANDIDATES, SENSITIVITY, Database, open_database
from dislocate.profiles.prefilter import candidates
from dislocate.profiles.profile import Profile
from dislocate.profiles.psiblast import PARAMETERS, psiblast
from dislocate.run import Run

PIECE = 2000
FLANK = 100
"""Alignment takes quadratic time, so a long sequence is searched in overlapping pieces."""


def profiles(sequences: Sequence[str], run: Run) -> list[Profile]:
    """One profile for each sequence. None depends on which other sequences are given."""
    database = open_database(run.settings)
    narrow = run.settings.prefilter and database.indexed
    recipe = (database.version, narrow and (SENSITIVITY, CANDIDATES), PARAMETERS, PIECE, FLANK)
    keys = {each: hashlib.sha256(f"{recipe}{each}".encode()).hexdigest() for each in sequences}
    found = {}
    for sequence, key in keys.items():
        if (stored := run.cache.get(key)) and (profile := Profile.from_bytes(sequence, stored)):
            found[sequence] = profile
    if wanted := [sequence for sequence in keys if sequence not in found]:
        for profile in _search(wanted, database, narrow, run):
            run.cache.put(keys[profile.sequence], profile.to_bytes())
            found[profile.sequence] = profile
    return [found[sequence] for sequence in sequences]


def _search(sequences: list[str], database: Database, narrow: bool, run: Run) -> Iterator[Profile]:
    # Longest first, so that no core is left with a long search while the others idle.
    sequences = sorted(sequences, key=len, reverse=True)
    pieces = [each[piece] for each in sequences for piece, _ in _pieces(len(each))]
    subjects: Sequence[list[int] | None] = [None] * len(pieces)
    if narrow:
        with tempfile.TemporaryDirectory(prefix="dislocate-") as scratch:
            subjects = candidates(pieces, database, Path(scratch), run)
    pool = ThreadPoolExecutor(run.settings.threads)
    try:
        done = pool.map(
            lambda piece, among: psiblast(piece, among, database, run), pieces, subjects
        )
        for sequence in sequences:
            parts = [(next(done), core) for _, core in _pieces(len(sequence))]
            yield Profile(
                sequence,
                np.vstack([part.matrix[core] for part, core in parts]),
                any(part.has_homologues for part, _ in parts),
            )
    except KeyboardInterrupt:
        run.stop.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _pieces(length: int) -> Iterator[tuple[slice, slice]]:
    """Each piece within the sequence, and the rows of its profile that are kept."""
    count = max(1, -(-length // PIECE))
    for start, end in pairwise(length * index // count for index in range(count + 1)):
        first = max(0, start - FLANK)
        yield slice(first, end + FLANK), slice(start - first, end - first)
