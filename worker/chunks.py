"""Cutting a job into the pieces that workers claim."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dislocate.protein import Protein
from dislocate.result import Refusal
from worker.store.packing import pack_records

MAX_RECORDS = 256


@dataclass(frozen=True)
class Chunk:
    start: int
    """The index in the job of its first record."""
    size: int
    residues: int
    body: bytes


def split(records: Iterable[Protein | Refusal], smallest: int, largest: int) -> Iterator[Chunk]:
    """Chunks of about `smallest` residues at first, growing to `largest`.

    Small chunks spread a modest job over every worker; large ones spare a long job the prefilter's
    start-up. A chunk is an eighth of what came before it, so the workers finish together.
    """
    batch: list[Protein | Refusal] = []
    start = residues = before = 0
    for record in records:
        length = len(record.sequence) if isinstance(record, Protein) else 0
        room = min(max(smallest, before // 8), largest)
        if batch and (residues + length > room or len(batch) == MAX_RECORDS):
            yield Chunk(start, len(batch), residues, pack_records(batch))
            start, before, batch, residues = start + len(batch), before + residues, [], 0
        batch.append(record)
        residues += length
    if batch:
        yield Chunk(start, len(batch), residues, pack_records(batch))
