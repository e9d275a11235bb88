"""Whole UniProt and GenBank protein records, through Biopython."""

import re
from collections.abc import Iterable
from io import StringIO
from textwrap import dedent

from dislocate.errors import InputError
from dislocate.protein import Annotation, Protein
from dislocate.reading.characters import plain_characters, plain_line
from dislocate.reading.entries import Entry

# References and comments play no part, and Biopython rejects or warns of oddities in them.
_UNUSED_SECTION = re.compile(r"\n(?:COMMENT|REFERENCE|DBSOURCE|DBLINK).*(?:\n .*)*+")
_USED_LINE = re.compile("ID|AC|DE|FT|SQ|//|  ")
_MATURE_REGION = re.compile(r'"(Mature chain|Processed active peptide)"')


def protein(entry: Entry) -> Protein:
    source = "UniProt" if entry.kind == "uniprot" else "GenBank"
    lines = [line for line in plain_characters(entry.body).split("\n") if line.strip()]
    if re.search(r"\b(BP|bp)\b", lines[0]):
        raise entry.refusal(
            "nucleotide",
            0,
            "this is a nucleotide (DNA or RNA) record. Translate it first, or use the record "
            "of its protein.",
        )
    # Pasting may indent every line, or every line but the first.
    rest = dedent("\n".join([*lines[1:], "//"] if "//" not in lines[-1] else lines[1:]))
    text = f"{lines[0].lstrip()}\n{rest}\n"
    try:
        found, length = (_uniprot if entry.kind == "uniprot" else _genbank)(text)
    except Exception as error:  # Biopython reports a damaged record by many kinds of error.
        raise _damaged(entry, source, "its layout is damaged") from error
    if not re.fullmatch("[A-Z]+", found.sequence):
        raise _damaged(
            entry, source, "its sequence is missing or has characters other than letters"
        )
    if len(found.sequence) != length:
        cause = f"it declares {length:,} residues and holds {len(found.sequence):,}"
        raise _damaged(entry, source, cause)
    return found


def _damaged(entry: Entry, source: str, cause: str) -> InputError:
    return entry.refusal(
        "bad_record",
        0,
        f"the {source} record cannot be read: {cause}. Copy it whole, or use its FASTA form.",
    )


def _uniprot(text: str) -> tuple[Protein, int]:
    from Bio import SwissProt
    from Bio.SeqFeature import UnknownPosition

    kept = [line for line in text.splitlines(True) if _USED_LINE.match(line)]
    record = SwissProt.read(StringIO("".join(kept)))

    def spans(*types: str) -> list[tuple[int, int]]:
        return [
            (int(place.start) + 1, int(place.end))
            for feature in record.features
            if feature.type in types
            and not (place := feature.location).ref  # A feature of another isoform.
            and UnknownPosition not in (type(place.start), type(place.end))
        ]

    name = re.search(r"Full=([^;{]*)", record.description)
    found = _protein(
        record.accessions[0] if record.accessions else record.entry_name,
        name[1] if name else record.description,
        record.sequence,
        chains=spans("CHAIN", "PEPTIDE"),
        bonds=spans("DISULFID"),
    )
    return found, record.sequence_length


def _genbank(text: str) -> tuple[Protein, int]:
    from Bio import GenBank

    record = GenBank.read(StringIO(_UNUSED_SECTION.sub("", text)))
    chains, bonds = [], []
    for feature in record.features:
        about = " ".join(qualifier.value for qualifier in feature.qualifiers)
        span = re.fullmatch(r"<?(\d+)\.\.>?(\d+)", feature.location)
        bond = re.fullmatch(r"bond\((\d+),(\d+)\)", feature.location)
        if span and (feature.key == "mat_peptide" or _MATURE_REGION.search(about)):
            chains.append((int(span[1]), int(span[2])))
        if bond and '"disulfide"' in about:
            bonds.append((int(bond[1]), int(bond[2])))
    name = record.version or (record.accession[0] if record.accession else record.locus)
    return _protein(name, record.definition, record.sequence, chains, bonds), int(record.size)


def _protein(
    name: str,
    description: str,
    sequence: str,
    chains: Iterable[tuple[int, int]],
    bonds: Iterable[tuple[int, int]],
) -> Protein:
    sequence = sequence.upper() if sequence.isascii() else sequence
    annotation = Annotation(
        chains=[(a, b) for a, b in dict.fromkeys(chains) if 1 <= a <= b <= len(sequence)],
        bonds=[
            (a, b)
            for a, b in sorted(set(bonds))
            if 1 <= a < b <= len(sequence) and sequence[a - 1] == sequence[b - 1] == "C"
        ],
    )
    return Protein(
        id=plain_line(name),
        description=plain_line(description),
        sequence=sequence,
        annotation=annotation,
    )
