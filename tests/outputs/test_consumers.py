"""Each export, read back by the program or library that it is written for."""

import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import gemmi
import gffutils
import pytest
import yaml
from Bio import SeqIO
from Bio.SeqUtils import molecular_weight, seq3
from pyteomics import proforma

from dislocate import Result, export
from dislocate.reading import read

PAIRS = [(6, 127), (30, 115), (64, 80), (76, 94)]
TOXIN = "ECCNPACGRHYSC"
TOXIN_BONDS = {(2, 7): 0.9, (3, 13): 0.8}
ODD = '=1+1;<b>β/../x</b>,"C"%'


def shifted(pairs, first):
    return [(a + first - 1, b + first - 1) for a, b in pairs]


def test_json_gives_the_result_back(lysozyme_result):
    [stored] = json.loads(export(lysozyme_result, "json"))["results"]
    assert Result.model_validate(stored) == lysozyme_result
    assert Result.model_validate_json(export(lysozyme_result, "jsonl")) == lysozyme_result


@pytest.mark.parametrize("first", [1, 19, -120])
def test_gemmi_reads_ssbond(lysozyme_result, first):
    result = lysozyme_result.model_copy(update={"first_residue": first, "id": ODD * 20})
    text = export(result, "ssbond", chain="B")
    ends = [(bond.partner1, bond.partner2) for bond in gemmi.read_pdb_string(text).connections]
    assert [(a.res_id.seqid.num, b.res_id.seqid.num) for a, b in ends] == shifted(PAIRS, first)
    assert {(end.chain_name, end.res_id.name) for pair in ends for end in pair} == {("B", "CYS")}
    assert {len(line) for line in text.splitlines()} == {80}


def test_pyteomics_reads_proforma(lysozyme_result):
    residues, _ = proforma.parse(export(lysozyme_result, "proforma").strip())
    assert "".join(letter for letter, _ in residues) == lysozyme_result.sequence
    links = {}
    for position, (_, tags) in enumerate(residues, 1):
        for tag in tags or []:
            links.setdefault(tag.group_id, []).append(position)
    assert links == {f"#XL{n}": list(pair) for n, pair in enumerate(PAIRS, 1)}
    assert (residues[5][1][0].prefix_name, residues[5][1][0].value) == ("MOD", "00034")


def test_biopython_reads_uniprot(lysozyme_result):
    renumbered = lysozyme_result.model_copy(update={"first_residue": 19, "id": ODD})
    text = export([lysozyme_result, renumbered], "uniprot")
    first, second = SeqIO.parse(io.StringIO(text), "swiss")
    for record, expected in ((first, PAIRS), (second, shifted(PAIRS, 19))):
        assert [(f.location.start + 1, f.location.end) for f in record.features] == expected
    assert (first.id, first.seq) == ("lysozyme", lysozyme_result.sequence)
    assert first.features[0].qualifiers["note"] == "Predicted, probability 0.98"
    assert f" {molecular_weight(first.seq, 'protein'):.0f} MW;" in text


def test_the_reader_takes_uniprot_back(lysozyme_result):
    [protein] = read(export(lysozyme_result, "uniprot"), max_residues=999)
    assert (protein.sequence, protein.annotation.bonds) == (lysozyme_result.sequence, PAIRS)


def test_gffutils_reads_gff3(lysozyme_result):
    odd = lysozyme_result.model_copy(update={"id": ODD})
    text = export([lysozyme_result, lysozyme_result, odd], "gff3")
    database = gffutils.create_db(text, ":memory:", from_string=True)
    features = list(database.features_of_type("Disulfide bond"))
    assert [(feature.start, feature.end) for feature in features] == PAIRS * 3
    assert [feature.seqid for feature in features[::4]] == [
        *("lysozyme", "lysozyme_2"),
        "%3D1%2B1%3B%3Cb%3E%CE%B2%2F..%2Fx%3C%2Fb%3E%2C%22C%22%25",
    ]
    assert (features[0].score, features[0]["Note"]) == ("0.98", ["predicted, probability 0.98"])


@pytest.mark.parametrize("chain", ["A", "1", "NO"])
def test_boltz_is_yaml_that_counts_along_its_own_sequence(result_with, chain):
    result = result_with(TOXIN_BONDS, TOXIN, first_residue=50, id=ODD)
    assert yaml.safe_load(export(result, "boltz", chain=chain)) == {
        "version": 1,
        "sequences": [{"protein": {"id": chain, "sequence": TOXIN}}],
        "constraints": [
            {"bond": {"atom1": [chain, a, "SG"], "atom2": [chain, b, "SG"]}} for a, b in TOXIN_BONDS
        ],
    }
    assert "constraints" not in yaml.safe_load(export(result_with({}, "NO"), "boltz"))


def test_svg_is_xml_with_the_header_as_text(result_with):
    root = ElementTree.fromstring(export(result_with(TOXIN_BONDS, TOXIN, id=ODD), "svg"))
    assert root.tag == "{http://www.w3.org/2000/svg}svg"
    assert ODD in "".join(root.itertext())


def run(program, arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    # Debian's launcher runs the first python3 on PATH, which must be the system's.
    path = {"PATH": f"/usr/bin:/bin:{Path(shutil.which(program)).parent}"}
    command = [shutil.which(program), *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | path, capture_output=True, text=True, check=True
    )
    return done.stdout


@pytest.mark.parametrize("first", [1, -4])
def test_pymol_draws_the_bonds(result_with, tmp_path, first):
    result = result_with(TOXIN_BONDS, TOXIN, first_residue=first, id="x; print('run' * 2)")
    (tmp_path / "bonds.pml").write_text(export(result, "pymol", chain="B"))
    (tmp_path / "check.pml").write_text(
        f"fab {TOXIN}, toxin, resi=1, chain=B\n"
        f"alter all, resv += {first - 1}\n"
        "@bonds.pml\n"
        "model = cmd.get_model('name SG')\n"
        "ends = [sorted(int(model.atom[i].resi) for i in b.index) for b in model.bond]\n"
        "print(sorted(map(tuple, ends)))\n"
    )
    output = run("pymol", ["-cq", "check.pml"], tmp_path)
    assert str(shifted(TOXIN_BONDS, first)) in output.splitlines()
    assert "runrun" not in output


@pytest.mark.parametrize("first", [1, 19])
def test_tleap_makes_the_bonds(result_with, tmp_path, first):
    names = " ".join("CYX" if letter == "C" else seq3(letter).upper() for letter in TOXIN)
    start = "source leaprc.protein.ff14SB\n"
    (tmp_path / "build").write_text(f"{start}x = sequence {{ {names} }}\nsavepdb x x.pdb\nquit\n")
    run("tleap", ["-f", "build"], tmp_path)
    structure = gemmi.read_pdb(str(tmp_path / "x.pdb"))
    structure.remove_hydrogens()
    for residue in structure[0][0]:
        residue.seqid.num += first - 1
    structure.write_pdb(str(tmp_path / "x.pdb"))
    result = result_with(TOXIN_BONDS, TOXIN, first_residue=first)
    (tmp_path / "bonds.leap").write_text(export(result, "tleap"))
    steps = "x = loadpdb x.pdb\nsource bonds.leap\nsavemol2 x x.mol2 0\nquit\n"
    (tmp_path / "bond").write_text(start + steps)
    run("tleap", ["-f", "bond"], tmp_path)
    atoms, bonds = (
        [line.split() for line in section.splitlines()[1:]]
        for section in (tmp_path / "x.mol2").read_text("latin-1").split("@<TRIPOS>")[2:4]
    )
    sulfurs = {atom[0]: int(atom[6]) for atom in atoms if atom[1] == "SG"}
    made = [sorted((sulfurs[a], sulfurs[b])) for _, a, b, _ in bonds if {a, b} <= sulfurs.keys()]
    assert sorted(map(tuple, made)) == list(TOXIN_BONDS)
