"""From structures and UniProt entries to the files of a data folder."""

import gzip
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from dislocate.errors import InputError
from dislocate.options import Kingdom
from dislocate.run import Run
from training.data import EUKARYOTES, DataSet, Record
from training.dataset import families
from training.dataset.homology import distinct, homologues
from training.dataset.structures import Chain, read_chains, structure_files
from training.dataset.uniprot import Entry, read_entries

FOLDS = 20
PARTITIONS = 5
REDUNDANT = 0.9
"""Of proteins this identical, one is kept."""
REPRESENTATIVE = 0.4
"""Of proteins this identical, one is scored."""
SHORTEST_LOCALIZED = 40

_log = logging.getLogger(__name__)


def build(
    folder: Path, structures: Path, uniprot: Sequence[Path], resolution: float, run: Run
) -> dict[DataSet, int]:
    """Write the data folder and return how many proteins each file holds."""
    entries = list({entry.id: entry for path in uniprot for entry in read_entries(path)}.values())
    kingdoms = {entry.taxon: entry.kingdom for entry in entries}
    candidates: dict[DataSet, list[Record]] = {
        "chains": _chains(_read_structures(structures, resolution), kingdoms),
        "annotated": _annotated(entries),
        "localization": _localized(entries),
    }
    if not candidates["chains"]:
        raise InputError(
            "bad_data",
            f"{structures} holds no PDB or mmCIF file with a protein chain that has two "
            f"cysteines, at a resolution of {resolution:g} Å or better.",
        )
    sets = _with_folds({name: _distinct(found, run) for name, found in candidates.items()}, run)
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in sets.items():
        with gzip.open(folder / f"{name}.jsonl.gz", "wt", encoding="utf-8") as lines:
            lines.writelines(each.model_dump_json(exclude_unset=True) + "\n" for each in records)
    return {name: len(records) for name, records in sets.items()}


def _read_structures(folder: Path, resolution: float) -> Iterator[Chain]:
    for path in structure_files(folder):
        try:
            yield from (each for each in read_chains(path) if each.resolution <= resolution)
        except InputError as error:
            _log.warning("Skipped: %s", error)


def _chains(chains: Iterable[Chain], kingdoms: Mapping[str, Kingdom]) -> list[Record]:
    """One record for each sequence, the best first."""
    copies = defaultdict(list)
    for each in chains:
        copies[each.sequence].append(each)
    return [
        Record(
            id=each.id,
            sequence=each.sequence,
            kingdom=kingdoms.get(each.taxon or ""),
            bonds=each.bonds,
            interchain=each.interchain,
            unknown=each.unknown,
            metal=each.metal,
            reliable=each.reliable,
            source="wwPDB",
        )
        for each in sorted(map(_best_copy, copies.values()), key=_quality)
    ]


def _quality(each: Chain) -> tuple[bool, int, float, str]:
    return not each.reliable, len(each.unknown), each.resolution or float("inf"), each.id


def _best_copy(copies: Sequence[Chain]) -> Chain:
    """Unreliable when another copy differs in a bond whose ends both copies show."""
    best = min(copies, key=_quality)
    agreed = all(
        {*best.unknown, *other.unknown}.intersection(bond)
        for other in copies
        if other.reliable
        for bond in set(best.bonds) ^ set(other.bonds)
    )
    return replace(best, reliable=best.reliable and agreed)


def _annotated(entries: Iterable[Entry]) -> list[Record]:
    bonded = [entry for entry in entries if entry.bonds]
    return [
        Record(
            id=entry.id,
            sequence=entry.sequence,
            kingdom=entry.kingdom,
            bonds=entry.bonds,
            experimental=entry.experimental,
            interchain=entry.interchain,
            unknown=entry.unknown,
            source="UniProt",
        )
        for entry in sorted(bonded, key=lambda e: (-len(e.experimental), e.fragment, e.id))
    ]


def _localized(entries: Iterable[Entry]) -> list[Record]:
    """Whole proteins only: the sorting signals are at the ends."""
    return [
        Record(
            id=entry.id,
            sequence=entry.sequence,
            kingdom=entry.kingdom,
            locations=entry.locations,
            compartment=entry.compartment,
            membrane=entry.membrane,
        )
        for entry in entries
        if entry.locations
        and entry.kingdom in EUKARYOTES
        and len(entry.sequence) >= SHORTEST_LOCALIZED
        and not entry.fragment
    ]


def _distinct(records: Sequence[Record], run: Run) -> list[Record]:
    first: dict[str, Record] = {}
    for record in records:
        first.setdefault(record.sequence, record)
    return [first[sequence] for sequence in distinct(list(first), REDUNDANT, run)]


def _with_folds(sets: Mapping[DataSet, list[Record]], run: Run) -> dict[DataSet, list[Record]]:
    sequences = {name: [each.sequence for each in records] for name, records in sets.items()}
    hits = homologues(list(dict.fromkeys(chain(*sequences.values()))), run)
    chains = families.representatives(sequences["chains"], hits, REPRESENTATIVE)
    entries = set(families.representatives(sequences["annotated"], hits, REPRESENTATIVE))
    observed = [e.sequence for e in sets["annotated"] if e.experimental and e.sequence in entries]
    scored: dict[DataSet, set[str]] = {"chains": set(chains), "annotated": set(observed)}
    family = families.families([*chains, *observed], hits)
    fold = families.folds(family, FOLDS)
    near = families.near_folds(fold, hits)
    partition = families.folds(families.families(sequences["localization"], hits), PARTITIONS)

    def placed(name: DataSet, record: Record) -> Record:
        sequence = record.sequence
        fields: dict[str, Any] = {"near_folds": near.get(sequence, [])}
        if name == "localization":
            fields["partition"] = partition[sequence]
        elif sequence in scored[name]:
            fields |= {"family": family[sequence], "fold": fold[sequence]}
        else:
            fields |= {"family": None, "fold": None}
        if name == "annotated":
            fields["representative"] = sequence in entries
        return record.model_copy(update=fields)

    return {name: [placed(name, each) for each in records] for name, records in sets.items()}
