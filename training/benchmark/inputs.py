"""The proteins that are timed. None is among the bond-free ones that the first look learnt from."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser

from dislocate.profiles.database import open_database
from dislocate.settings import Settings
from training.data import Record, load
from training.esm.selection import Sources

INPUTS = ("peptide", "enzyme", "receptor", "titin", "100", "1000")


def inputs(data: Path, settings: Settings) -> dict[str, list[Record]]:
    chains, annotated, located = (load(data, n) for n in ("chains", "annotated", "localization"))
    proteome = _proteome(located, Sources.sample(chains, annotated, located).negatives)

    def nearest(length: int, fits: Callable[[Record], bool]) -> list[Record]:
        candidates = filter(fits, [*chains, *located])
        return [min(candidates, key=lambda record: abs(len(record.sequence) - length))]

    with open_database(settings).blast.with_name("sequences.fasta").open() as fasta:
        longest = max((sequence for _, sequence in SimpleFastaParser(fasta)), key=len)
    return {
        "peptide": nearest(15, lambda each: len(each.bonds) == 2),
        "enzyme": nearest(300, lambda e: e.compartment == "secretory" and "GDSGGP" in e.sequence),
        "receptor": nearest(2500, lambda e: bool(e.membrane) and e.sequence.count("C") > 200),
        "titin": [Record(id="titin", sequence=longest)],
        "100": proteome[:100],
        "1000": proteome[:1000],
    }


def _proteome(located: Sequence[Record], learnt: Sequence[Record]) -> list[Record]:
    """A random sample, each learnt protein swapped for one of like locations and length."""
    shuffled = random.Random(1).sample(located, len(located))
    seen = {record.id for record in learnt}
    spare = [record for record in shuffled[1000:] if record.id not in seen]
    sample = []
    for record in shuffled[:1000]:
        if record.id in seen:
            alike = [each for each in spare if each.locations == record.locations]
            length = len(record.sequence)
            record = min(alike, key=lambda each: abs(len(each.sequence) - length))
            spare.remove(record)
        sample.append(record)
    return sample
