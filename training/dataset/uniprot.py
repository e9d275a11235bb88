"""Annotated bonds and subcellular locations, from UniProt's text format."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from Bio import SwissProt
from Bio.SeqFeature import ExactPosition

from dislocate.errors import InputError
from dislocate.options import Compartment, Kingdom

_EXPERIMENT = "ECO:0000269"
_STRUCTURE = "ECO:0007744"
_KINGDOMS: dict[str, Kingdom] = {"Metazoa": "animal", "Fungi": "fungi", "Viridiplantae": "plant"}
_LOCATIONS = {
    "Extracellular": r"Secreted",
    "Cytoplasm": r"Cytoplasm\b",
    "Nucleus": r"Nucleus",
    "Mitochondrion": r"Mitochondrion",
    "Plastid": r"Plastid",
    "Cell membrane": r"(Apical c|Apicolateral c|Basal c|Basolateral c|Lateral c|C)ell membrane",
    "Endoplasmic reticulum": r"(Rough e|Smooth e|E)ndoplasmic reticulum\b(?!-)|Sarcoplasmic",
    "Lysosome/Vacuole": r"Lysosome|Vacuole",
    "Golgi apparatus": r"Golgi apparatus",
    "Peroxisome": r"Peroxisome",
}
"""DeepLoc's classes, and how UniProt's terms for each begin."""
_COMPARTMENTS: dict[str, Compartment] = {
    "Extracellular": "secretory",
    "Cytoplasm": "cytoplasm",
    "Nucleus": "nucleus",
    "Mitochondrion": "mitochondrion",
    "Plastid": "chloroplast",
}


@dataclass(frozen=True)
class Entry:
    """Positions are 1-based on `sequence`."""

    id: str
    sequence: str
    taxon: str
    kingdom: Kingdom
    fragment: bool
    bonds: list[tuple[int, int]]
    experimental: list[tuple[int, int]]
    interchain: list[int]
    locations: list[str]
    """Those with experimental evidence."""
    membrane: bool

    @property
    def unknown(self) -> list[int]:
        """UniProt calls no cysteine free, so every one that it does not annotate is unknown."""
        annotated = set(chain(self.interchain, *self.bonds))
        return [i for i, each in enumerate(self.sequence, 1) if each == "C" and i not in annotated]

    @property
    def compartment(self) -> Compartment | None:
        return _COMPARTMENTS.get(self.locations[0]) if len(self.locations) == 1 else None


def read_entries(path: Path) -> Iterator[Entry]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as text:
            yield from map(_entry, SwissProt.parse(text))
    except (ValueError, OSError, EOFError) as error:
        raise InputError(
            "bad_uniprot", f"{path.name} is not a whole file in UniProt's text format: {error}"
        ) from None


def _entry(record: Any) -> Entry:
    bonds, interchain = _disulfides(record)
    terms = _location_terms(record.comments)
    lineage = record.organism_classification
    return Entry(
        id=record.accessions[0],
        sequence=record.sequence,
        taxon=record.taxonomy_id[0],
        kingdom=next((_KINGDOMS[clade] for clade in lineage if clade in _KINGDOMS), "other"),
        fragment=bool(re.search(r"Flags:.*Fragment", record.description)),
        bonds=sorted(bonds),
        experimental=sorted(bond for bond, observed in bonds.items() if observed),
        interchain=interchain,
        locations=[
            name
            for name, start in _LOCATIONS.items()
            if any(re.match(start, term) for term in terms)
        ],
        membrane=any("membrane" in term for term in terms),
    )


def _disulfides(record: Any) -> tuple[dict[tuple[int, int], bool], list[int]]:
    """Each unambiguous bond with whether it was observed, and the cysteines of other chains."""
    links: dict[tuple[int, int], bool] = {}
    ambiguous: set[int] = set()
    for feature in record.features:
        if feature.type != "DISULFID" or feature.location.ref:  # A `ref` names another isoform.
            continue
        start, end = feature.location.start, feature.location.end
        if type(start) is not ExactPosition or type(end) is not ExactPosition:
            continue
        ends = int(start) + 1, int(end)
        if any(record.sequence[position - 1 : position] != "C" for position in ends):
            continue
        note, evidence = (feature.qualifiers.get(key, "") for key in ("note", "evidence"))
        links[ends] = _EXPERIMENT in evidence or _STRUCTURE in evidence
        if re.search(r"\bOr C-|alternate", note, re.IGNORECASE):
            ambiguous.update(ends)
    uses = Counter(position for ends in links for position in set(ends))
    ambiguous.update(position for position, count in uses.items() if count > 1)
    # Two positions are a bond of this sequence even if cleavage later parts them, as in insulin.
    sure = {ends: observed for ends, observed in links.items() if ambiguous.isdisjoint(ends)}
    bonds = {(a, b): observed for (a, b), observed in sure.items() if a != b}
    return bonds, sorted(a for a, b in sure if a == b)


def _location_terms(comments: list[str]) -> list[str]:
    """The whole protein's locations with experimental evidence; an isoform's start with `[`."""
    terms = []
    for comment in comments:
        topic, _, text = comment.partition(": ")
        if topic == "SUBCELLULAR LOCATION" and not text.startswith("["):
            for sentence in text.partition("Note=")[0].split(". "):
                location = sentence.partition(";")[0].strip()
                if _EXPERIMENT in location:
                    terms.append(location)
    return terms
