import gzip

import gemmi
import pytest

from dislocate.errors import InputError
from training.dataset.structures import read_chains

SEQUENCE = "MKCADCEFCGHCIKCLMCNP"  # Cysteines 3, 6, 9, 12, 15 and 18.


@pytest.fixture(params=["1abc.pdb", "1abc.cif"])
def path(request, tmp_path):
    return tmp_path / request.param


def test_every_state_is_read_in_the_numbering_of_the_whole_sequence(write_structure, path):
    write_structure(
        path,
        {"A": SEQUENCE, "B": "GSCTVWCY"},
        near=[(("A", 3), ("A", 12), 2.05), (("A", 6), ("B", 7), 2.05)],
        declared=[(("A", 3), ("A", 12))],
        missing=[("A", 1), ("A", 17), ("A", 18)],
        zinc=[("A", 9)],
    )
    first, second = read_chains(path)
    assert (first.id, first.sequence, first.taxon) == ("1abc_A", SEQUENCE, "9606")
    assert (first.bonds, first.interchain, first.metal) == ([(3, 12)], [6], [9])
    assert (first.unknown, first.reliable, first.resolution) == ([18], True, 1.5)
    assert (second.bonds, second.interchain, second.taxon) == ([], [7], None)


@pytest.mark.parametrize(
    ("faults", "unknown"),
    [
        ({"declared": [(("A", 3), ("A", 12))]}, [3, 12]),
        ({"near": [(("A", 3), ("A", 12), 2.8)]}, [3, 12]),
        ({"near": [(("A", 3), ("A", 12), 2.0), (("A", 3), ("A", 15), 2.0)]}, [3, 12, 15]),
    ],
    ids=["declared but far apart", "stretched", "two partners"],
)
def test_a_disputed_bond_is_unknown_and_the_chain_unreliable(
    write_structure, path, faults, unknown
):
    (chain,) = read_chains(write_structure(path, {"A": SEQUENCE}, **faults))
    assert (chain.bonds, chain.unknown, chain.reliable) == ([], unknown, False)


def test_without_a_full_sequence_the_seen_residues_are_used(write_structure, path):
    bond = [(("A", 3), ("A", 12), 2.05)]
    write_structure(path, {"A": SEQUENCE}, near=bond, missing=[("A", 1)], seqres=False)
    (chain,) = read_chains(path)
    assert (chain.sequence, chain.bonds, chain.reliable) == (SEQUENCE[1:], [(2, 11)], False)


def test_a_bond_to_a_crystal_neighbour_joins_two_chains(write_structure, tmp_path):
    path = write_structure(tmp_path / "1abc.pdb", {"A": SEQUENCE})
    structure = gemmi.read_structure(str(path))
    # One cell along x carries cysteine 3 to within 2 Å of cysteine 18.
    structure.cell, structure.spacegroup_hm = gemmi.UnitCell(59, 50, 50, 90, 90, 90), "P 1"
    structure.write_pdb(str(path))
    (chain,) = read_chains(path)
    assert (chain.bonds, chain.interchain) == ([], [3, 18])


def test_a_compressed_file_reads_the_same(write_structure, path):
    write_structure(path, {"A": SEQUENCE}, near=[(("A", 3), ("A", 12), 2.05)])
    packed = path.with_name(path.name + ".gz")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    assert read_chains(packed) == read_chains(path)


def test_a_file_that_is_no_structure_is_refused_by_name(path):
    path.write_text("<html>Not found</html>\n")
    with pytest.raises(InputError, match=path.name):
        read_chains(path)
