"""A position-specific scoring matrix, and windows on it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
"""The order of a profile's columns, which is PSI-BLAST's."""


@dataclass(frozen=True, eq=False)
class Profile:
    sequence: str
    scores: NDArray[np.int8]
    """Log-odds in half bits, (residues, 20)."""
    percentages: NDArray[np.int8]
    """Weighted observed percentages, (residues, 20). A row is zero where nothing aligned."""
    has_homologues: bool = True

    @classmethod
    def blosum(cls, sequence: str) -> Self:
        """The profile of a sequence without homologues: each residue's row of BLOSUM62."""
        scores = _blosum_rows()[_codes(sequence)]
        return cls(sequence, scores, np.zeros_like(scores), has_homologues=False)

    def frequencies(self) -> NDArray[np.float32]:
        """The percentages as shares, with the residue itself where nothing aligned."""
        aligned = self.percentages.any(axis=1, keepdims=True)
        return np.where(aligned, self.percentages / np.float32(100), one_hot(self.sequence))

    def to_bytes(self) -> bytes:
        columns = np.hstack([self.scores, self.percentages]).T
        return zlib.compress(bytes([self.has_homologues]) + columns.tobytes())

    @classmethod
    def from_bytes(cls, sequence: str, stored: bytes) -> Self | None:
        """None when the bytes are damaged."""
        try:
            raw = zlib.decompress(stored)
            rows = np.frombuffer(raw, np.int8, offset=1).reshape(40, len(sequence)).T.copy()
        except (zlib.error, ValueError):
            return None
        return cls(sequence, rows[:, :20], rows[:, 20:], bool(raw[0]))


def one_hot(sequence: str) -> NDArray[np.float32]:
    """(residues, 20), with a row of zeros for a letter that is not a standard amino acid."""
    return np.asarray(_codes(sequence)[:, None] == _codes(AMINO_ACIDS), dtype=np.float32)


def windows(rows: NDArray[Any], offsets: Sequence[int], width: int) -> NDArray[np.float32]:
    """The `width` rows centred on each offset, zero past the ends: (offsets, width × columns)."""
    padded = np.pad(rows.astype(np.float32), ((width // 2, width // 2), (0, 0)))
    indices = np.asarray(offsets, dtype=np.intp)[:, None] + np.arange(width)
    return padded[indices].reshape(len(offsets), width * rows.shape[1])


def _codes(sequence: str) -> NDArray[np.uint8]:
    return np.frombuffer(sequence.encode("ascii"), np.uint8)


@cache
def _blosum_rows() -> NDArray[np.int8]:
    """A row for each ASCII code. As in BLAST, selenocysteine scores as cysteine."""
    from Bio.Align import substitution_matrices

    matrix = substitution_matrices.load("BLOSUM62")
    letters = (chr(code).replace("U", "C") for code in range(128))
    known = (letter if letter in matrix.alphabet else "X" for letter in letters)
    return np.array(
        [[matrix[letter, column] for column in AMINO_ACIDS] for letter in known], np.int8
    )
