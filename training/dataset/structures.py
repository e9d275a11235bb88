"""Protein chains and their cysteines' states, from PDB and mmCIF files."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, takewhile
from pathlib import Path

import gemmi
from Bio.PDB.parse_pdb_header import parse_pdb_header

from dislocate.errors import InputError

SUFFIXES = (".pdb", ".ent", ".cif", ".mmcif")
BOND_LENGTH = 2.5
"""Sulfur atoms at most this many ångströms apart are bonded; the usual distance is 2.05."""
DOUBTFUL_LENGTH = 3.0
"""Up to here they may be a bond that radiation broke, or that was modelled badly."""
METAL_LENGTH = 2.9


@dataclass
class Chain:
    """Positions are 1-based on `sequence`."""

    id: str
    sequence: str
    taxon: str | None
    resolution: float
    """Zero for a structure that has none, as from NMR."""
    reliable: bool
    bonds: list[tuple[int, int]] = field(default_factory=list)
    interchain: list[int] = field(default_factory=list)
    unknown: list[int] = field(default_factory=list)
    metal: list[int] = field(default_factory=list)


def structure_files(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.rglob("*") if path.name.removesuffix(".gz").endswith(SUFFIXES)
    )


def read_chains(path: Path) -> list[Chain]:
    """The first model's protein chains that have two cysteines or more."""
    document = gemmi.cif.Document()
    try:
        structure = gemmi.read_structure(str(path), save_doc=document)
    except (RuntimeError, ValueError, OSError) as error:
        raise InputError("bad_structure", f"{path.name} cannot be read: {error}") from None
    if not len(structure) or not structure[0].count_atom_sites():
        raise InputError("bad_structure", f"{path.name} holds no atoms.")
    structure.setup_entities()
    structure.assign_label_seq_id()
    search = gemmi.NeighborSearch(structure[0], structure.cell, 5).populate(include_h=False)
    taxa = _mmcif_taxa(structure, document[0]) if len(document) else _pdb_taxa(path)
    chains = []
    for strand in structure[0]:
        polymer = strand.get_polymer()
        if polymer.check_polymer_type() != gemmi.PolymerType.PeptideL:
            continue
        sequence, positions, whole = _sequence(structure, polymer)
        if sequence.count("C") >= 2:
            name = f"{path.name.split('.')[0]}_{strand.name}"
            found = Chain(name, sequence, taxa.get(strand.name), structure.resolution, whole)
            _label(found, structure, strand, positions, search)
            chains.append(found)
    return chains


def _sequence(
    structure: gemmi.Structure, polymer: gemmi.ResidueSpan
) -> tuple[str, dict[str, int], bool]:
    """The sequence, each residue's position, and whether the file gave the sequence in full."""
    seen = list(polymer.first_conformer())
    entity = structure.get_entity_of(polymer)
    if entity and entity.full_sequence and all(residue.label_seq for residue in seen):
        names = [gemmi.Entity.first_mon(item) for item in entity.full_sequence]
        positions = {str(residue.seqid): residue.label_seq or 0 for residue in seen}
        if max(positions.values()) <= len(names):
            return "".join(map(_letter, names)), positions, True
    positions = {str(residue.seqid): place for place, residue in enumerate(seen, 1)}
    return "".join(_letter(residue.name) for residue in seen), positions, False


def _letter(name: str) -> str:
    """A modified residue reads as its parent, such as selenomethionine as M."""
    info = gemmi.find_tabulated_residue(name)
    return (info.one_letter_code.upper().strip() if info and info.is_amino_acid() else "") or "X"


def _label(
    found: Chain,
    structure: gemmi.Structure,
    strand: gemmi.Chain,
    positions: dict[str, int],
    search: gemmi.NeighborSearch,
) -> None:
    """Fill in the states from the geometry, and check them against the declared bonds."""
    cysteines = {i for i, letter in enumerate(found.sequence, 1) if letter == "C"}
    resolved, doubtful, interchain, metal = set(), set(), set(), set()
    bonds = set()
    for residue in strand.get_polymer():
        position = positions[str(residue.seqid)]
        for sulfur in (atom for atom in residue if atom.name == "SG" and position in cysteines):
            resolved.add(position)
            for partner, length, same_copy in _contacts(structure, search, sulfur):
                other = positions.get(str(partner.residue.seqid))
                within = same_copy and partner.chain.name == strand.name and other is not None
                if partner.atom.element.is_metal and length <= METAL_LENGTH:
                    metal.add(position)
                elif partner.atom.name != "SG" or (within and other == position):
                    continue
                elif length > BOND_LENGTH:
                    doubtful.add(position)
                elif within and other in cysteines:
                    bonds.add((min(position, other), max(position, other)))
                else:
                    interchain.add(position)
    declared = {
        (min(positions[a], positions[b]), max(positions[a], positions[b]))
        for a, b in _declared(structure, strand.name)
        if a in positions and b in positions
    }
    ends = Counter(chain(interchain, *bonds))
    disputed = {position for position, count in ends.items() if count > 1}
    disputed |= set(chain(*(declared - bonds))) | (doubtful - metal - set(ends))
    disputed |= set(chain(*(bond for bond in bonds if disputed.intersection(bond))))
    found.bonds = sorted(bond for bond in bonds if disputed.isdisjoint(bond))
    found.interchain = sorted(interchain - disputed)
    found.unknown = sorted(cysteines & disputed | cysteines - resolved)
    found.metal = sorted(metal - disputed - set(ends))
    found.reliable = found.reliable and not disputed


def _contacts(
    structure: gemmi.Structure, search: gemmi.NeighborSearch, sulfur: gemmi.Atom
) -> Iterator[tuple[gemmi.CRA, float, bool]]:
    """Each atom nearby, its distance, and False where it belongs to a crystal neighbour."""
    for mark in search.find_atoms(sulfur.pos, sulfur.altloc, radius=DOUBTFUL_LENGTH):
        partner = mark.to_cra(structure[0])
        image = structure.cell.find_nearest_pbc_image(sulfur.pos, partner.atom.pos, mark.image_idx)
        yield partner, image.dist(), image.same_asu()


def _declared(structure: gemmi.Structure, name: str) -> Iterator[tuple[str, str]]:
    for link in structure.connections:
        one, two = link.partner1, link.partner2
        within = one.chain_name == two.chain_name == name and link.asu != gemmi.Asu.Different
        if link.type == gemmi.ConnectionType.Disulf and within:
            yield str(one.res_id.seqid), str(two.res_id.seqid)


def _mmcif_taxa(structure: gemmi.Structure, block: gemmi.cif.Block) -> dict[str, str]:
    of_entity = {
        row.str(0): row.str(1)
        for category, item in (
            ("_pdbx_entity_src_syn.", "ncbi_taxonomy_id"),
            ("_entity_src_nat.", "pdbx_ncbi_taxonomy_id"),
            ("_entity_src_gen.", "pdbx_gene_src_ncbi_taxonomy_id"),
        )
        for row in block.find(category, ["entity_id", item])
    }
    entities = {each.name: structure.get_entity_of(each.get_polymer()) for each in structure[0]}
    return {name: of_entity[e.name] for name, e in entities.items() if e and e.name in of_entity}


def _pdb_taxa(path: Path) -> dict[str, str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="latin-1") as lines:
        header = takewhile(lambda line: not line.startswith("ATOM"), lines)
        fields = parse_pdb_header(line for line in header if line[:6] in ("COMPND", "SOURCE"))
    return {
        name.upper(): source["organism_taxid"]
        for molecule, source in fields["source"].items()
        if "organism_taxid" in source
        for name in re.findall(r"\w+", fields["compound"].get(molecule, {}).get("chain", ""))
    }
