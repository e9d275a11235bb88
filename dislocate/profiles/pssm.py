"""The text that `psiblast -out_ascii_pssm` writes."""

import re

import numpy as np

from dislocate.errors import ToolError
from dislocate.profiles.profile import AMINO_ACIDS, COLUMNS, Profile

_ROW = re.compile(r"^ *\d+ [A-Z*] (.+)$", re.MULTILINE)
# Scores of -10 and below can touch the column before them.
_NUMBER = re.compile(r"-?(?:[\d.]+|inf|nan)")


def parse_pssm(text: str, sequence: str) -> Profile:
    rows = [_NUMBER.findall(row) for row in _ROW.findall(text)]
    if len(rows) != len(sequence) or any(len(row) != COLUMNS for row in rows):
        raise ToolError(
            "tool_failed", f"psiblast wrote an incomplete matrix for {len(sequence)} residues."
        )
    # The last column is `inf` where a position takes no pseudocounts.
    matrix = np.nan_to_num(np.array(rows, dtype=float), posinf=0, neginf=0)
    matrix[:, 40:] *= 100
    return Profile(sequence, matrix.round().clip(-128, 32767).astype(np.int16))


def format_pssm(profile: Profile) -> str:
    """The layout of `blastpgp -Q`, which other predictors read."""
    lines = [
        "",
        "Last position-specific scoring matrix computed, weighted observed percentages rounded "
        "down, information per position, and relative weight of gapless real matches to "
        "pseudocounts",
        " " * 11 + "  ".join(AMINO_ACIDS) + "   " + "   ".join(AMINO_ACIDS),
    ]
    for offset, residue in enumerate(profile.sequence):
        scores = "".join(f"{max(score, -9):3d}" for score in profile.scores[offset])
        percentages = "".join(f"{share:4d}" for share in profile.percentages[offset])
        weights = " ".join(f"{value / 100:.2f}" for value in profile.matrix[offset, 40:])
        lines.append(f"{offset + 1:5d} {residue}  {scores} {percentages}  {weights}")
    return "\n".join(lines) + "\n\n"
