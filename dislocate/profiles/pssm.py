"""The text that `psiblast -out_ascii_pssm` writes."""

import re

import numpy as np

from dislocate.errors import ToolError
from dislocate.profiles.profile import AMINO_ACIDS, Profile

_ROW = re.compile(r"^ *\d+ [A-Z*] (.+)$", re.MULTILINE)
# Scores of -10 and below can touch the column before them.
_INTEGER = re.compile(r"-?\d+")


def parse_pssm(text: str, sequence: str) -> Profile:
    rows = [_INTEGER.findall(row)[:40] for row in _ROW.findall(text)]
    if len(rows) != len(sequence) or any(len(row) != 40 for row in rows):
        raise ToolError(
            "tool_failed", f"psiblast wrote an incomplete matrix for {len(sequence)} residues."
        )
    matrix = np.array(rows, dtype=np.int32).clip(-128, 127).astype(np.int8)
    return Profile(sequence, matrix[:, :20], matrix[:, 20:])


def format_pssm(profile: Profile) -> str:
    """The layout of `blastpgp -Q`, which other predictors read. Its last two columns are zero."""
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
        lines.append(f"{offset + 1:5d} {residue}  {scores} {percentages}  0.00 0.00")
    return "\n".join(lines) + "\n\n"
