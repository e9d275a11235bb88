"""The stages of reading, in order."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from dislocate.errors import InputError
from dislocate.protein import Protein
from dislocate.reading import flatfile
from dislocate.reading.alphabet import alphabet_notes, check_length
from dislocate.reading.decoding import text_of
from dislocate.reading.entries import Entry, entries
from dislocate.reading.foreign import check_format
from dislocate.reading.residues import residues
from dislocate.result import Refusal


class Records(Iterator[Protein | Refusal]):
    """Records that are read as they are asked for. `len` is their number in all."""

    def __init__(self, records: Iterator[Protein | Refusal], count: int) -> None:
        self._records = records
        self._count = count

    def __next__(self) -> Protein | Refusal:
        return next(self._records)

    def __len__(self) -> int:
        return self._count


def read(
    source: str | bytes | BinaryIO,
    *,
    max_residues: int,
    allow_nucleotides: bool = False,
    max_bytes: int | None = None,
    max_records: int | None = None,
) -> Records:
    """A protein or a refusal for each record, in order. A `str` is text, never a path.

    A fault of the whole input raises `InputError` at once, before any record is given.
    `max_bytes` counts after decompression.
    """
    text = text_of(source, max_bytes)
    check_format(text)
    count = sum(1 for _ in islice(entries(text), None if max_records is None else max_records + 1))
    if max_records is not None and count > max_records:
        raise InputError(
            "too_many",
            f"The input has more than {max_records:,} sequences. Split it into smaller parts.",
        )
    if not count:
        raise InputError("no_sequence", "The input holds no sequence.")
    records = (
        _record(entry, f"sequence_{number}", max_residues, allow_nucleotides)
        for number, entry in enumerate(entries(text), 1)
    )
    return Records(records, count)


def _record(
    entry: Entry, default_id: str, max_residues: int, allow_nucleotides: bool
) -> Protein | Refusal:
    name, _, description = entry.header.partition(" ")
    try:
        if entry.kind in ("uniprot", "genbank"):
            protein = flatfile.protein(entry)
        else:
            sequence, notes = residues(entry, max_residues)
            protein = Protein(
                id=name or default_id, description=description, sequence=sequence, notes=notes
            )
        protein.notes.extend(alphabet_notes(protein.sequence, allow_nucleotides))
        check_length(len(protein.sequence), max_residues)
    except InputError as error:
        return Refusal.of(name or default_id, error)
    return protein
