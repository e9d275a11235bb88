"""Checks on a finished sequence: its length, and whether its letters are a protein's."""

import re
from itertools import islice

from dislocate.errors import InputError

_MEANINGS = {
    "U": "selenocysteine, which is not counted as a cysteine",
    "O": "pyrrolysine",
    "B": "aspartate or asparagine",
    "Z": "glutamate or glutamine",
    "J": "leucine or isoleucine",
    "X": "an unknown residue",
}
_LISTED_POSITIONS = 5
_NO_BASES = dict.fromkeys(map(ord, "ACGTUNX"))


def check_length(length: int, max_residues: int) -> None:
    if length > max_residues:
        raise InputError(
            "too_long",
            f"The sequence has {length:,} residues; the limit is {max_residues:,}. "
            "Split it into domains, or raise DISLOCATE_MAX_RESIDUES.",
        )


def alphabet_notes(sequence: str, allow_nucleotides: bool) -> list[str]:
    """Notes on unusual letters; `InputError` for DNA or RNA."""
    notes = []
    if is_nucleotide(sequence):
        if not allow_nucleotides:
            raise nucleotide_error()
        notes.append("The sequence looks like DNA or RNA, and was read as protein as asked.")
    elif len(sequence) >= 6 and not sequence.strip("ACGT") and len(set(sequence)) >= 3:
        notes.append("The sequence has only the letters of DNA, and was read as a peptide.")
    for letter, meaning in _MEANINGS.items():
        if count := sequence.count(letter):
            found = islice(re.finditer(letter, sequence), _LISTED_POSITIONS)
            places = ", ".join(str(match.end()) for match in found)
            more = f" and {count - _LISTED_POSITIONS:,} more" if count > _LISTED_POSITIONS else ""
            noun = "position" if count == 1 else "positions"
            notes.append(f"Kept {letter} ({meaning}) at sequence {noun} {places}{more}.")
    return notes


def is_nucleotide(sequence: str) -> bool:
    """Whether a peptide of this composition and length is too unlikely.

    A, C, G, T and N are common in toxins and fibres, so a short sequence must consist of all four
    bases and nothing else. A longer one may have a tenth of other letters, for ambiguity codes.
    """
    others = len(sequence.translate(_NO_BASES))
    if len(sequence) < 12 or others > len(sequence) // 10:
        return False
    bases = sum(base in sequence for base in "ACG") + ("T" in sequence or "U" in sequence)
    if len(sequence) < 20:
        return bases == 4 and not sequence.strip("ACGTU")
    return bases == 4 or (bases == 3 and not others)


def nucleotide_error() -> InputError:
    return InputError(
        "nucleotide",
        "This looks like a nucleotide sequence (DNA or RNA): translate it first. "
        "If it really is a protein, set the option to allow nucleotides (--allow-nucleotides).",
    )
