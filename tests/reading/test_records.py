"""Headers, several records, database records, messages and limits."""

import gzip
import io
import textwrap
import tracemalloc

import pytest

from dislocate.errors import InputError
from dislocate.reading import read

BPTI = "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNNFKSAEDCMRTCGGA"
TOXIN = "ECCNPACGRHYSC"
PRECURSOR = "MKLLVVLALAGRECCNPACGRHYSCGR"
UNIPROT = """\
ID   CA1_TEST                Reviewed;          27 AA.
AC   Q00001; Q00002;
DE   RecName: Full=Test toxin {ECO:0000305};
DE   Flags: Precursor;
OS   Conus geographus.
CC   -!- FUNCTION: Made up for this test, with
CC       > 2 lines.
FT   SIGNAL          1..10
FT   PEPTIDE         13..25
FT                   /note="Test toxin"
FT   CHAIN           ?..27
FT   DISULFID        14..19
FT   DISULFID        15..25
FT                   /evidence="ECO:0000269"
FT   DISULFID        19
FT                   /note="Interchain"
FT   DISULFID        Q00001-2:14..25
SQ   SEQUENCE   27 AA;  2900 MW;  0000000000000000 CRC64;
     MKLLVVLALA GRECCNPACG RHYSCGR
//
"""
GENPEPT = """\
LOCUS       XP_000009                 27 aa            linear   INV 01-JAN-2020
DEFINITION  test toxin precursor [Conus
            geographus].
ACCESSION   XP_000009
VERSION     XP_000009.2
COMMENT     Made up for this test.
FEATURES             Location/Qualifiers
     source          1..27
                     /organism="Conus geographus"
     mat_peptide     13..25
                     /product="test toxin"
     Bond            bond(14,19)
                     /bond_type="disulfide"
     Bond            bond(15,25)
                     /bond_type="disulfide"
     Bond            bond(14,25)
                     /bond_type="thioether"
ORIGIN
        1 mkllvvlala greccnpacg rhyscgr
//
"""
PASTES = {
    "as saved": lambda text: text,
    "indented": lambda text: textwrap.indent(text, "    "),
    "first line trimmed": lambda text: textwrap.indent(text, "    ").strip(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "from a web page": lambda text: f"Download\n\n{text}\nPrivacy notice".replace(" ", "\xa0"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "without its end": lambda text: text.removesuffix("//\n"),
}


def records(source, max_residues=50_000, **options):
    return list(read(source, max_residues=max_residues, **options))


def outcomes(source, **options):
    found = records(source, **options)
    return [(r.id, r.error.code if hasattr(r, "error") else r.sequence) for r in found]


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize(
    ("text", "name", "description"),
    [
        (UNIPROT, "Q00001", "Test toxin"),
        (GENPEPT, "XP_000009.2", "test toxin precursor [Conus geographus]"),
    ],
    ids=["UniProt", "GenPept"],
)
def test_database_record(text, name, description, paste):
    [protein] = records(PASTES[paste](text))
    assert (protein.id, protein.description, protein.sequence) == (name, description, PRECURSOR)
    assert protein.annotation.chains == [(13, 25)]
    assert protein.annotation.bonds == [(14, 19), (15, 25)]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (UNIPROT.replace(" RHYSCGR", ""), "bad_record"),
        (UNIPROT.replace("RHYSCGR\n//", "RHYSCGR\n     THANKS"), "bad_record"),
        (UNIPROT.split("SQ ")[0], "bad_record"),
        (GENPEPT.replace(" rhyscgr", ""), "bad_record"),
        (GENPEPT.replace("27 aa", "27 bp"), "nucleotide"),
        (
            "ID   X56734; SV 1; linear; mRNA; STD; PLN; 12 BP.\nSQ\n  aaacaaacca aa\n//",
            "nucleotide",
        ),
    ],
)
def test_damaged_or_nucleotide_database_record(text, code):
    assert [outcome for _, outcome in outcomes(text)] == [code]


def test_kinds_of_record_mix_and_keep_their_order():
    text = f"{BPTI}\n>a\n{TOXIN}\n{UNIPROT}{GENPEPT}>a\nAC*C\n>\n{TOXIN}\n"
    assert outcomes(text) == [
        ("sequence_1", BPTI),
        ("a", TOXIN),
        ("Q00001", PRECURSOR),
        ("XP_000009.2", PRECURSOR),
        ("a", "inner_stop"),
        ("sequence_6", TOXIN),
    ]


def test_a_peptide_above_the_first_header_is_not_lost_as_a_title():
    assert outcomes(f"{TOXIN}\n>b\n{BPTI}") == [("sequence_1", TOXIN), ("b", BPTI)]


@pytest.mark.parametrize("joint", ["\n\ufeff", "\ufeff", "", "*"])
def test_concatenated_files(joint):
    text = f"\ufeff>a\n{TOXIN}{joint}>b second\n{BPTI}\n"
    assert outcomes(text.encode()) == [("a", TOXIN), ("b", BPTI)]


@pytest.mark.parametrize(
    ("header", "name", "description"),
    [
        ('=1+1 <b>β/../x</b> "C"; a,b', "=1+1", '<b>β/../x</b> "C"; a,b'),
        (" sp|P1|X\tname\x01second name", "sp|P1|X", "name second name"),
        ("a\x1b[2J\u2028b \ud800", "a", "[2J b"),
        ("x" * 100_000, "x" * 100_000, ""),
        ("a " + "A" * 300, "a", "A" * 300),
        (BPTI, BPTI, ""),
        ("a GERANYLGERANYLTRANSFERASE", "a", "GERANYLGERANYLTRANSFERASE"),
        (f"a signal={PRECURSOR}", "a", f"signal={PRECURSOR}"),
        (">a > b", ">a", "> b"),
    ],
    ids=range(9),
)
def test_odd_headers(header, name, description):
    [protein] = records(f">{header}\n{BPTI}\n")
    assert (protein.id, protein.description, protein.sequence) == (name, description, BPTI)


@pytest.mark.parametrize(
    ("body", "place"),
    [
        (f"{BPTI[:30]}\n{BPTI[30:50]}*AC", "Line 7: there is a stop '*' at position 51"),
        (f"{BPTI[:30]}\n\nAC:{BPTI}", "Line 8: ':' after residue 32"),
        (f"AA\u0421{BPTI}", "U+0421 (cyrillic capital letter es) after residue 2"),
        (f"{BPTI}\n; remark\nThanks", "Line 8: 'Thanks'"),
    ],
)
def test_a_refusal_names_the_place(body, place):
    first, second = records(f"Title\n\n>a\n{TOXIN}\n>b\n{body}\n")
    assert first.sequence == TOXIN
    assert place in second.error.message


def test_unusual_letters_keep_their_position():
    [protein] = records(">a\nMKUOBZJXXXXXXXC")
    assert protein.sequence == "MKUOBZJXXXXXXXC"
    assert [note.split()[1] for note in protein.notes] == list("UOBZJX")
    assert "8, 9, 10, 11, 12 and 2 more" in protein.notes[-1]


def test_nucleotides_can_be_allowed():
    [protein] = records("ACGT" * 10, allow_nucleotides=True)
    assert protein.sequence == "ACGT" * 10
    assert "DNA" in protein.notes[0]


def test_length_limit_refuses_only_that_record():
    text = f">a\n{BPTI}\n>b\n{BPTI}-A\n>c\n{BPTI * 9}\n>d\n{'Cys-' * 57}Gly"
    found = [outcome for _, outcome in outcomes(text, max_residues=len(BPTI))]
    assert found == [BPTI, "too_long", "too_long", "C" * 57 + "G"]


def test_record_limit_is_found_before_any_record_is_given():
    text = f">a\n{TOXIN}\n" * 3
    assert len(read(text, max_residues=99, max_records=3)) == 3
    with pytest.raises(InputError, match="more than 2") as caught:
        read(text, max_residues=99, max_records=2)
    assert caught.value.code == "too_many"


@pytest.mark.parametrize(
    "form", [str, str.encode, lambda s: io.BytesIO(s.encode()), lambda s: gzip.compress(s.encode())]
)
def test_size_limit_counts_bytes_after_decompression(form):
    text = f">é\n{BPTI * 9}"
    size = len(text.encode())
    assert len(records(form(text), max_bytes=size)) == 1
    with pytest.raises(InputError) as caught:
        records(form(text), max_bytes=size - 1)
    assert caught.value.code == "too_large"


def test_a_small_gzip_of_a_huge_file_is_refused_in_little_memory():
    packed = gzip.compress(b"A" * 10**7) * 100
    tracemalloc.start()
    with pytest.raises(InputError, match="larger than"):
        records(packed, max_bytes=2 * 10**6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7
