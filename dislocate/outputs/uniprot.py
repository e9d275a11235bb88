"""DISULFID features, inside the least of a UniProt text entry that its parsers accept."""

from collections.abc import Iterable, Iterator

from dislocate.outputs.names import UniqueNames, safe_name
from dislocate.outputs.selection import Selection
from dislocate.result import Refusal

_WATER = 18.0153
_UNKNOWN_RESIDUE = 111.0 + _WATER


def write(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    unique = UniqueNames()
    for record in records:
        if isinstance(record, Selection):
            name = unique(safe_name(record.result.id))
            yield "".join(f"{line}\n" for line in _entry(name, record))


def _entry(name: str, selection: Selection) -> Iterator[str]:
    result = selection.result
    yield f"ID   {name:<23} Unreviewed; {len(result.sequence):>9} AA."
    yield f"AC   {name};"
    yield f"CC   -!- CAUTION: {selection.title()}."
    for a, b, bond in selection.numbered():
        yield f"FT   DISULFID        {a}..{b}"
        yield f'FT                   /note="{selection.claim(bond).capitalize()}"'
    # Features count from the entry's first residue, so a renumbered sequence would contradict them.
    if result.first_residue == 1:
        yield from _sequence(result.sequence)
    yield "//"


def _sequence(sequence: str) -> Iterator[str]:
    from Bio.Data.IUPACData import protein_weights
    from Bio.SeqUtils.CheckSum import crc64

    weight = _WATER + sum(protein_weights.get(r, _UNKNOWN_RESIDUE) - _WATER for r in sequence)
    checksum = crc64(sequence).removeprefix("CRC-")
    yield f"SQ   SEQUENCE   {len(sequence)} AA;  {weight:.0f} MW;  {checksum} CRC64;"
    blocks = [sequence[start : start + 10] for start in range(0, len(sequence), 10)]
    for start in range(0, len(blocks), 6):
        yield "     " + " ".join(blocks[start : start + 6])
