"""Which proteins the network learns from, how far their labels are trusted, and which test it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from training.data import GROUPS, Record
from training.dataset.families import Homologues
from training.esm.examples import (
    FINAL,
    KNOWN_FAMILIES,
    Labelled,
    fragment,
    matured,
    mutated,
    redundancy_weight,
)

NEGATIVES = 4000
TEST_NEGATIVES = 1200
KNOWN_FAMILY_SHARE = 0.4
KNOWN_FAMILY_IDENTITY = 0.4

# The chance that a real bond of a cysteine went unrecorded. UniProt marks no cysteine as unbonded,
# so its unannotated ones are weak evidence: enough to learn signal peptides and cytoplasmic tails.
_DOUBT_RELIABLE, _DOUBT_UNRELIABLE, _DOUBT_UNANNOTATED, _DOUBT_INTRACELLULAR = 0.02, 0.3, 0.4, 0.01
_SIGNAL_PEPTIDE = 22
_LONGEST_MUTATED = 450


@dataclass(frozen=True)
class Sources:
    chains: Sequence[Record]
    annotated: Sequence[Record]
    negatives: Sequence[Record]
    test_negatives: Sequence[Record]
    leaders: Sequence[str]
    """Starts of secreted proteins that have no homologue in any fold."""

    @classmethod
    def sample(
        cls, chains: Sequence[Record], annotated: Sequence[Record], located: Sequence[Record]
    ) -> "Sources":
        taken = {key for record in annotated for key in (record.id, record.sequence)}
        inside = [
            record
            for record in located
            if record.locations
            and set(record.locations) <= {"Cytoplasm", "Nucleus"}
            and record.sequence.count("C") >= 2
            and taken.isdisjoint((record.id, record.sequence))
        ]
        random.Random(0).shuffle(inside)
        tested = min(TEST_NEGATIVES, len(inside) // 4)
        learnt = [record for record in inside[tested:] if len(record.sequence) <= 1500]
        leaders = [
            record.sequence[:_SIGNAL_PEPTIDE] + record.sequence[_SIGNAL_PEPTIDE:70].split("C")[0]
            for record in located
            if record.compartment == "secretory" and not record.near_folds
            if record.sequence.startswith("M") and len(record.sequence) > 70
        ]
        return cls(chains, annotated, learnt[:NEGATIVES], inside[:tested], leaders)

    @property
    def learnt(self) -> list[Record]:
        return [*self.chains, *self.annotated, *self.negatives]


def select(sources: Sources, homologues: Homologues) -> list[Labelled]:
    """Every window to learn from or to score."""
    rng = random.Random(0)
    known = _known_family_tests(sources, homologues, rng)
    barred = known | {
        other
        for sequence in known
        for other, identity in homologues[sequence].items()
        if identity >= KNOWN_FAMILY_IDENTITY
    }
    learnt = {record.sequence for record in sources.learnt}
    folds = {record.sequence: record.fold for record in sources.learnt if record.fold is not None}

    def labelled(record: Record, doubt: float, unknown_doubt: float, weight: float) -> Labelled:
        found = {folds[other] % GROUPS for other in homologues[record.sequence] if other in folds}
        trains = [group for group in range(GROUPS) if not record.near(group) and group not in found]
        trains += [FINAL] if record.sequence in barred else [KNOWN_FAMILIES, FINAL]
        relatives = {s: share for s, share in homologues[record.sequence].items() if s in learnt}
        return replace(
            _labels(record, doubt, unknown_doubt),
            weight=weight * redundancy_weight(relatives),
            trains=trains,
            tests=[] if record.group is None else [record.group],
        )

    examples: list[Labelled] = []
    for record in sources.chains:
        doubt = _DOUBT_RELIABLE if record.reliable else _DOUBT_UNRELIABLE
        chain = labelled(record, doubt, 1.0, 1.0 if record.bonds else 0.7)
        if record.sequence in known and record.fold is not None:
            chain = replace(chain, tests=[*chain.tests, KNOWN_FAMILIES])
        examples.append(chain)
        if record.bonds and sources.leaders:
            leader = rng.choice(sources.leaders)[: rng.randint(_SIGNAL_PEPTIDE, 70)]
            examples.append(_variant(chain.behind(leader)))
    for record in sources.annotated:
        entry = labelled(record, 0.0, _DOUBT_UNANNOTATED, 1.0)
        examples += [entry, _variant(matured(entry, rng))] if entry.bonds else [entry]
    for record in sources.negatives:
        negative = labelled(record, _DOUBT_INTRACELLULAR, _DOUBT_INTRACELLULAR, 0.7)
        examples.append(negative)
        if rng.random() < 0.3:
            examples.append(_variant(fragment(negative, rng)))
    examples += list(_test_negatives(sources, homologues, examples))
    cut = [window for example in examples for window in example.windows()]
    return cut + [
        _variant(mutated(window, rng))
        for window in cut
        if window.trains and len(window.sequence) <= _LONGEST_MUTATED
        if rng.random() < (0.8 if window.bonds else 0.3)
    ]


def _labels(record: Record, doubt: float, unknown_doubt: float) -> Labelled:
    positions = record.cysteines
    return Labelled(
        id=record.id,
        sequence=record.sequence,
        bonds=[(a - 1, b - 1) for a, b in record.bonds],
        doubt=[unknown_doubt if position in record.unknown else doubt for position in positions],
        metal=[
            -1 if record.metal is None or position in record.unknown else position in record.metal
            for position in positions
        ],
        weight=0.0,
        trains=[],
    )


def _variant(example: Labelled) -> Labelled:
    return replace(example, weight=example.weight / 2, tests=[], start=0)


def _known_family_tests(sources: Sources, homologues: Homologues, rng: random.Random) -> set[str]:
    """Some eukaryotic bonded chains that have a distant relative with bonds to learn from."""
    bonded = {record.sequence for record in sources.learnt if record.bonds}
    return {
        record.sequence
        for record in sources.chains
        if record.fold is not None and record.reliable and record.bonds and record.eukaryotic
        if any(
            identity < KNOWN_FAMILY_IDENTITY and other in bonded
            for other, identity in homologues[record.sequence].items()
        )
        if rng.random() < KNOWN_FAMILY_SHARE
    }


def _test_negatives(
    sources: Sources, homologues: Homologues, examples: Sequence[Labelled]
) -> Iterator[Labelled]:
    """Each is scored by a fold group's model that saw no homologue of it, if there is one."""
    seen_by: dict[str, set[int]] = {}
    for example in examples:
        seen_by.setdefault(example.sequence, set()).update(example.trains)
    for index, record in enumerate(sources.test_negatives):
        relatives = (record.sequence, *homologues[record.sequence])
        seen = {split for other in relatives for split in seen_by.get(other, ())}
        if unseen := [group for group in range(GROUPS) if group not in seen]:
            yield replace(_labels(record, 0.0, 0.0), tests=[unseen[index % len(unseen)]])
