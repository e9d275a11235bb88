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
COLUMNS = 42


@dataclass(frozen=True, eq=False)
class Profile:
    sequence: str
    matrix: NDArray[np.int16]
    """PSI-BLAST's columns, (residues, 42): `scores`, `percentages`, then in hundredths the
    position's information and the weight of its real matches against pseudocounts."""
    has_homologues: bool = True

    @classmethod
    def blosum(cls, sequence: str) -> Self:
        """The profile of a sequence without homologues: each residue's row of BLOSUM62."""
        matrix = np.zeros((len(sequence), COLUMNS), np.int16)
        matrix[:, :20] = _blosum_rows()[_codes(sequence)]
        return cls(sequence, matrix, has_homologues=False)

    @property
    def scores(self) -> NDArray[np.int16]:
        """Log-odds in half bits, (residues, 20)."""
        return self.matrix[:, :20]

    @property
    def percentages(self) -> NDArray[np.int16]:
        """Weighted observed percentages, (residues, 20). A row is zero where nothing aligned."""
        return self.matrix[:, 20:40]

    def frequencies(self) -> NDArray[np.float32]:
        """The percentages as shares, with the residue itself where nothing aligned."""
        aligned = self.percentages.any(axis=1, keepdims=True)
        return np.where(aligned, self.percentages / np.float32(100), one_hot(self.sequence))

    def to_bytes(self) -> bytes:
        return zlib.compress(bytes([self.has_homologues]) + self.matrix.T.astype("<i2").tobytes())

    @classmethod
    def from_bytes(cls, sequence: str, stored: bytes) -> Self | None:
        """None when the bytes are damaged."""
        try:
            raw = zlib.decompress(stored)
            columns = np.frombuffer(raw[1:], "<i2").reshape(COLUMNS, len(sequence))
        except (zlib.error, ValueError):
            return None
        return cls(sequence, columns.T.copy(), bool(raw[0]))


def one_hot(sequence: str) -> NDArray[np.float32]:
    """(residues, 20), with a row of zeros for a letter that is not a standard amino acid."""
    return np.asarray(_codes(sequence)[:, None] == _codes(AMINO_ACIDS), dtype=np.float32)


def windows(rows: NDArray[Any], offsets: Sequence[int], width: int) -> NDArray[np.float32]:
    """The `width` rows centred on each offset, zero past the ends: (offsets, width × columns)."""
    padded = np.pad(rows.astype(np.float32), ((width // 2, width // 2), (0, 0)))
    indices = np.asarray(offsets, dtype=np.intp)[:, None] + np.arange(width)
    return np.reshape(padded[indices], (len(offsets), width * rows.shape[1]))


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
