"""Writers of small structures and UniProt entries whose right labels are known by construction."""

import gemmi
import pytest


def _atom(name, element, x, y=0.0, z=0.0):
    atom = gemmi.Atom()
    atom.name, atom.element, atom.pos = name, gemmi.Element(element), gemmi.Position(x, y, z)
    return atom


def _write_structure(
    path, chains, *, near=(), missing=(), zinc=(), declared=(), seqres=True, resolution=1.5
):
    """Residues are (chain, position), numbered from 101 in the file and laid out far apart.

    `near` holds (residue, residue, distance): the second's sulfur is moved next to the first's.
    """
    sulfur = {
        (name, position): (3.8 * position, 20.0 * row + 4, 0.0)
        for row, (name, sequence) in enumerate(chains.items())
        for position, letter in enumerate(sequence, 1)
        if letter == "C"
    }
    for place, (one, other, distance) in enumerate(near):
        x, y, z = sulfur[one]
        sulfur[other] = (x, y, z + distance * (-1) ** place)
    structure, model = gemmi.Structure(), gemmi.Model(1)
    for row, (name, sequence) in enumerate(chains.items()):
        strand = gemmi.Chain(name)
        for position, letter in enumerate(sequence, 1):
            if (name, position) not in missing:
                residue = gemmi.Residue()
                residue.name = gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA)
                residue.seqid, residue.het_flag = gemmi.SeqId(100 + position, " "), "A"
                for atom, shift in (("N", -1.2), ("CA", 0), ("C", 1.2)):
                    residue.add_atom(_atom(atom, atom[0], 3.8 * position + shift, 20.0 * row))
                if letter == "C":
                    residue.add_atom(_atom("SG", "S", *sulfur[name, position]))
                strand.add_residue(residue)
        for number, (x, y, z) in enumerate((sulfur[each] for each in zinc if each[0] == name), 900):
            ion = gemmi.Residue()
            ion.name, ion.seqid, ion.het_flag = "ZN", gemmi.SeqId(number, " "), "H"
            ion.add_atom(_atom("ZN", "Zn", x, y + 2.3, z))
            strand.add_residue(ion)
        model.add_chain(strand)
    structure.add_model(model)
    structure.setup_entities()
    for name, sequence in chains.items() if seqres else ():
        entity = structure.get_entity_of(structure[0][name].get_polymer())
        entity.full_sequence = gemmi.expand_one_letter_sequence(sequence, gemmi.ResidueKind.AA)
    for ends in declared:
        link = gemmi.Connection()
        link.name, link.type, link.asu = "disulf1", gemmi.ConnectionType.Disulf, gemmi.Asu.Same
        link.partner1, link.partner2 = (
            gemmi.AtomAddress(name, gemmi.SeqId(100 + position, " "), "CYS", "SG")
            for name, position in ends
        )
        structure.connections.append(link)
    if path.suffix == ".cif":
        structure.assign_label_seq_id()
        document = structure.make_mmcif_document()
        block = document[0]
        block.set_pairs("_refine.", {"pdbx_refine_id": "X-RAY", "ls_d_res_high": resolution})
        source = {"entity_id": structure.entities[0].name, "pdbx_gene_src_ncbi_taxonomy_id": 9606}
        block.set_pairs("_entity_src_gen.", source)
        document.write_file(str(path))
    else:
        structure.raw_remarks = [f"REMARK   2 RESOLUTION.    {resolution:.2f} ANGSTROMS."]
        header = "COMPND    MOL_ID: 1;\nCOMPND   2 CHAIN: A;\n"
        header += "SOURCE    MOL_ID: 1;\nSOURCE   2 ORGANISM_TAXID: 9606;\n"
        path.write_text(header + structure.make_pdb_string())
    return path


def _entry_text(
    accession, sequence, *, bonds=(), location="", lineage="Eukaryota; Metazoa", flags=""
):
    """`bonds` holds (location, evidence code, note), as a DISULFID feature gives them."""
    lines = [
        f"ID   {accession}_HUMAN             Reviewed;         {len(sequence)} AA.",
        f"AC   {accession};",
        "DE   RecName: Full=Made-up protein;",
        *([f"DE   Flags: {flags};"] if flags else []),
        f"OC   {lineage}.",
        f"OX   NCBI_TaxID={9606 if 'Metazoa' in lineage else 562};",
        *([f"CC   -!- SUBCELLULAR LOCATION: {location}"] if location else []),
    ]
    for where, evidence, note in bonds:
        lines.append(f"FT   DISULFID        {where}")
        lines += [f'FT                   /note="{note}"'] if note else []
        lines.append(f'FT                   /evidence="{evidence}"')
    lines += [f"SQ   SEQUENCE   {len(sequence)} AA;  1 MW;  0 CRC64;", f"     {sequence}", "//"]
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="session")
def write_structure():
    return _write_structure


@pytest.fixture(scope="session")
def entry_text():
    return _entry_text
