"""The windows that the network is trained and scored on, and the splits that keep them apart.

A *split* is one set of training proteins: without a fold group's homologues, without the close
relatives of some known-family chains, or everything, for the shipped model.
"""

import gzip
import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from dislocate.methods.esm.windows import windows
from training.data import GROUPS

KNOWN_FAMILIES, FINAL = GROUPS, GROUPS + 1
SPLITS = GROUPS + 2

_KINDS = ("ILVMFA", "FYWH", "DENQKR", "KRQHE", "STANDG", "PAS")
_SIMILAR = {r: "".join(kind for kind in _KINDS if r in kind) for r in "".join(_KINDS)}


@dataclass(frozen=True)
class Labelled:
    """A sequence with labels at 0-based offsets."""

    id: str
    sequence: str
    bonds: Sequence[Sequence[int]]
    doubt: Sequence[float]
    """For each cysteine without a bond, the chance that a real one went unrecorded."""
    metal: Sequence[int]
    """For each cysteine: 1, 0, or -1 where it is not known."""
    weight: float
    trains: Sequence[int]
    """The splits that may learn from it."""
    tests: Sequence[int] = ()
    start: int = 0
    """Where a window lies in its protein."""

    @property
    def offsets(self) -> list[int]:
        return [offset for offset, residue in enumerate(self.sequence) if residue == "C"]

    def crop(self, stretch: range) -> "Labelled":
        """A cysteine whose partner is cut off has no bond within the crop."""
        kept = [rank for rank, offset in enumerate(self.offsets) if offset in stretch]
        return replace(
            self,
            sequence=self.sequence[stretch.start : stretch.stop],
            bonds=[
                (a - stretch.start, b - stretch.start)
                for a, b in self.bonds
                if a in stretch and b in stretch
            ],
            doubt=[self.doubt[rank] for rank in kept],
            metal=[self.metal[rank] for rank in kept],
            start=self.start + stretch.start,
        )

    def windows(self) -> Iterator["Labelled"]:
        crops = map(self.crop, windows(len(self.sequence), self.offsets))
        return (crop for crop in crops if crop.offsets)

    def behind(self, leader: str) -> "Labelled":
        """As a precursor: after a signal peptide and the start of another secreted protein."""
        added = leader.count("C")
        return replace(
            self,
            sequence=leader + self.sequence,
            bonds=[(a + len(leader), b + len(leader)) for a, b in self.bonds],
            doubt=[0.0] * added + list(self.doubt),
            metal=[0] * added + list(self.metal),
        )


def matured(protein: Labelled, rng: random.Random) -> Labelled:
    """A crop around a run of bonds, like a mature peptide or an expressed domain."""
    first, last = rng.choice(protein.bonds)
    reach = rng.choice([30, 100, 400])
    for _ in protein.bonds:
        near = [(a, b) for a, b in protein.bonds if a < last + 15 and b > first - 15]
        low, high = min(a for a, _ in near), max(b for _, b in near)
        if last - first > reach and not any(a < first < b or a < last < b for a, b in near):
            break
        first, last = low, high
    margins = [int(rng.expovariate(1 / min(40, 1 + (last - first) / 5))) for _ in "NC"]
    stop = min(len(protein.sequence), last + 1 + margins[1])
    return protein.crop(range(max(0, first - margins[0]), stop))


def fragment(protein: Labelled, rng: random.Random) -> Labelled:
    """A random stretch around a cysteine, so that being short does not mean being bonded."""
    centre, length = rng.choice(protein.offsets), rng.randint(20, 250)
    start = max(0, centre - rng.randrange(length))
    return protein.crop(range(start, min(len(protein.sequence), start + length)))


def mutated(protein: Labelled, rng: random.Random) -> Labelled:
    """With other residues than cysteine swapped for similar ones: less familiar to the encoder."""
    rate = rng.uniform(0.1, 0.45)
    residues = [
        rng.choice(_SIMILAR.get(residue, residue)) if rng.random() < rate else residue
        for residue in protein.sequence
    ]
    return replace(protein, sequence="".join(residues))


def redundancy_weight(identities: Mapping[str, float]) -> float:
    """Less weight for a protein with many relatives (itself is one), so no family rules."""
    return float(max(1, sum(min(1.0, 2 * share) ** 2 for share in identities.values())) ** -0.4)


def save_examples(examples: Sequence[Labelled], path: Path) -> None:
    with gzip.open(path, "wt") as lines:
        lines.writelines(json.dumps(asdict(example)) + "\n" for example in examples)


def load_examples(path: Path) -> list[Labelled]:
    with gzip.open(path, "rt") as lines:
        return [Labelled(**json.loads(line)) for line in lines]
