import gzip

import pytest

from dislocate.errors import InputError
from training.dataset.uniprot import read_entries

SEQUENCE = "MKC" * 12  # A cysteine at every multiple of three.
SEEN, INFERRED = "ECO:0000269|PubMed:1", "ECO:0000250"


@pytest.fixture
def read(entry_text, tmp_path):
    def read(**fields):
        path = tmp_path / "entries.dat.gz"
        path.write_bytes(gzip.compress(entry_text("P00001", SEQUENCE, **fields).encode()))
        (entry,) = read_entries(path)
        return entry

    return read


def test_bonds_are_told_apart_by_evidence_and_certainty(read):
    entry = read(
        bonds=[
            ("3..6", SEEN, ""),
            ("9..12", INFERRED, "Interchain (between B and A chains)"),
            ("15", SEEN, "Interchain"),
            ("18..21", SEEN, ""),
            ("18..24", SEEN, ""),
            ("27..?", SEEN, ""),
            ("P00001-2:30..33", SEEN, ""),
            ("30..33", SEEN, "Or C-30 with C-36"),
            ("35..36", SEEN, ""),
        ]
    )
    assert (entry.bonds, entry.experimental) == ([(3, 6), (9, 12)], [(3, 6)])
    assert (entry.interchain, entry.unknown) == ([15], [18, 21, 24, 27, 30, 33, 36])


@pytest.mark.parametrize(
    ("location", "locations", "compartment"),
    [
        (f"Secreted {{{SEEN}}}.", ["Extracellular"], "secretory"),
        (f"Plastid, chloroplast stroma {{{SEEN}}}.", ["Plastid"], "chloroplast"),
        (f"Nucleus {{{SEEN}}}. Cytoplasm, cytosol {{{SEEN}}}.", ["Cytoplasm", "Nucleus"], None),
        (f"Nucleus {{{SEEN}}}. Note=Moves. Cytoplasm {{{SEEN}}}.", ["Nucleus"], "nucleus"),
        (f"Cytoplasmic vesicle {{{SEEN}}}.", [], None),
        (f"Nucleus {{{INFERRED}}}.", [], None),
        (f"[Isoform 2]: Nucleus {{{SEEN}}}. Cytoplasm {{{SEEN}}}.", [], None),
    ],
)
def test_only_observed_locations_of_the_whole_protein_count(read, location, locations, compartment):
    entry = read(location=location)
    assert (entry.locations, entry.compartment) == (locations, compartment)


@pytest.mark.parametrize(
    ("lineage", "kingdom"),
    [
        ("Eukaryota; Fungi; Dikarya", "fungi"),
        ("Eukaryota; Viridiplantae", "plant"),
        ("Eukaryota; Amoebozoa", "other"),
    ],
)
def test_the_kingdom_comes_from_the_lineage(read, lineage, kingdom):
    assert read(lineage=lineage).kingdom == kingdom


def test_another_format_or_a_cut_download_is_refused(entry_text, tmp_path):
    whole = gzip.compress(entry_text("P00001", SEQUENCE).encode())
    for name, content in [("a.fasta", b">P00001\nMKC\n"), ("a.dat.gz", whole[:-20])]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match="UniProt's text format"):
            list(read_entries(tmp_path / name))
