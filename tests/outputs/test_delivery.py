import csv
import io
import json
import re
from zipfile import ZipFile

import pytest

from dislocate import Refusal, export
from dislocate.errors import InputError
from dislocate.outputs import FORMATS, ExportOptions, download, export_files
from dislocate.result import Fault, Known

REFUSAL = Refusal(id="@gene", error=Fault(code="nucleotide", message="Translate it first."))


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def pairs(result, **options):
    lines = export(result, "rosetta", **options).splitlines()
    return [tuple(map(int, line.split())) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("format", "line"),
    [
        ("gff3", "lysozyme\tdislocate\tDisulfide bond\t6\t127\t0.98\t.\t.\tID=bond1;"),
        ("uniprot", "FT   DISULFID        6..127\n"),
        ("ssbond", "SSBOND   1 CYS A    6    CYS A  127 "),
        ("pymol", "bond chain A and resi 6 and name SG, chain A and resi 127 and name SG\n"),
        ("tleap", "bond x.6.SG x.127.SG\n"),
        ("rosetta", "6 127\n"),
        ("boltz", "  - bond: {atom1: [A, 6, SG], atom2: [A, 127, SG]}"),
        ("jalview", "dislocate esm: predicted, probability 0.98\tlysozyme\t-1\t6\t127\t"),
    ],
)
def test_syntax_and_the_word_predicted(lysozyme_result, format, line):
    text = export(lysozyme_result, format)
    assert f"\n{line}" in text
    assert re.search(r"(?i)predicted(,|%2C) probability 0\.98", text)


def test_jalview_has_a_colour_line_and_then_only_features(lysozyme_result):
    first, *features = export([lysozyme_result, REFUSAL], "jalview").splitlines()
    assert re.fullmatch("disulfide bond\t[0-9a-f]{6}", first)
    assert [line.split("\t")[5:] for line in features] == [
        ["disulfide bond", score] for score in ("0.98", "0.95", "0.6", "0.55")
    ]


def test_options_choose_the_bonds(lysozyme_result):
    assert pairs(lysozyme_result, min_probability=0.6) == [(6, 127), (30, 115), (64, 80)]
    assert pairs(lysozyme_result, pattern=1) == [(6, 127), (30, 115), (64, 76), (80, 94)]
    assert pairs(lysozyme_result, method="dislocate") == [(6, 30), (115, 127)]
    assert "2 bonds below probability 0.9" in export(lysozyme_result, min_probability=0.9)


def test_a_required_bond_is_not_called_predicted(result_with):
    result = result_with({(6, 127): None, (30, 115): 0.4}, known=Known(require=[(6, 127)]))
    assert pairs(result, min_probability=0.5) == [(6, 127)]
    assert re.search(r"6-127 +I-VIII +required\n", export(result))
    assert "# required by the user, not predicted\nbond x.6" in export(result, "tleap")


@pytest.mark.parametrize(
    ("format", "options", "cause"),
    [
        ("fasta", {}, "Choose from: text, json"),
        ("tsv", {"pattern": 2}, "no pattern 2"),
        ("tsv", {"method": "nearest"}, "has: esm, dislocate"),
        ("tsv", {"method": "dislocate", "min_probability": 0.5}, "no probability"),
        ("tsv", {"min_probability": 50}, "min_probability"),
        ("tsv", {"min_probability": float("nan")}, "min_probability"),
        ("pymol", {"chain": "A;ls"}, "letters or digits"),
        ("ssbond", {"chain": "AB"}, "one character"),
    ],
)
def test_impossible_exports_name_the_cause(lysozyme_result, format, options, cause):
    with pytest.raises(InputError, match=cause):
        export(lysozyme_result, format, **options)


@pytest.mark.parametrize(("format", "first"), [("ssbond", 9900), ("gff3", -9), ("uniprot", -5)])
def test_numbers_that_do_not_fit_are_refused_before_streaming(result_with, format, first):
    with pytest.raises(InputError, match="cannot hold"):
        download(iter([result_with({(6, 127): 0.9}, first_residue=first)]), format)


def test_tsv_has_a_row_for_each_cysteine(result_with):
    result = result_with({(2, 7): 0.9, (3, 13): 0.2}, "ECCNPACGRHYSC", first_residue=11)
    rows = table(export(result, "tsv", min_probability=0.5))
    assert [(r["position"], r["numeral"], r["partner"], r["bond_probability"]) for r in rows] == [
        ("12", "I", "17", "0.9"),
        ("13", "II", "", ""),
        ("17", "III", "12", "0.9"),
        ("23", "IV", "", ""),
    ]


def test_summary_has_a_row_for_each_record(result_with):
    result = result_with({(4, 9): 0.9, (5, 15): 0.9}, "MCECCNPACGRHYSCGC", region=(3, 17))
    row, refused = table(export([result, REFUSAL], "summary"))
    assert (row["length"], row["framework"], row["connectivity"]) == (
        "17",
        "CC-C-C-C",
        "I-III, II-IV",
    )
    assert (row["confidence"], row["unpaired"], row["pairs"]) == ("medium", "C17", "C4-C9, C5-C15")
    assert (refused["id"], refused["error"]) == ("'@gene", "Translate it first.")


@pytest.mark.parametrize("format", ["tsv", "summary"])
@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@A1", "\t=A1", '"=A1"', "a\n=A1", "a\r=1"])
def test_no_cell_is_a_formula(result_with, format, name):
    rows = table(export(result_with({(1, 2): 0.9}, "CC", id=name), format))
    assert len(rows) == (2 if format == "tsv" else 1)
    assert not rows[0]["id"].strip().startswith(tuple("=+-@"))
    assert rows[0]["id"].lstrip("'").split() == name.split()


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"json", "jsonl"}))
def test_a_header_adds_no_line_and_no_control_character(result_with, format):
    plain = export(result_with({(6, 127): 0.9}, id="a_2J_quit_x"), format)
    odd = export(result_with({(6, 127): 0.9}, id="a\x1b[2J\nquit\rx"), format)
    assert not re.search("[\x1b\r]", odd)
    assert odd.count("\n") == plain.count("\n")


def test_a_file_for_each_protein_with_safe_unique_names(result_with):
    names = ["a", "A", "a_2", "../../etc/x", "-rf", "CON", "β", "é" * 300]
    results = [result_with({(6, 127): 0.9}, id=name) for name in names]
    file_name, media_type, content = download([*results, REFUSAL], "pymol")
    assert (file_name, media_type) == ("dislocate-pymol.zip", "application/zip")
    with ZipFile(io.BytesIO(b"".join(content))) as archive:
        stems = ["a", "A_2", "a_2_2", "etc_x", "rf", "protein_CON", "protein", "e" * 80]
        assert archive.namelist() == [f"{stem}.pml" for stem in stems] + ["refused.tsv"]
        assert archive.read("a.pml").decode() == export(results[0], "pymol")
        assert b"Translate it first." in archive.read("refused.tsv")
    with pytest.raises(InputError, match="export_files"):
        export(results, "pymol")


def test_one_protein_among_refusals_needs_no_zip(lysozyme_result):
    assert download([REFUSAL, lysozyme_result], "boltz").file_name == "lysozyme.yaml"
    with pytest.raises(InputError, match="no prediction"):
        download([REFUSAL], "boltz")
    assert json.loads(export([REFUSAL], "json")) == {"results": [REFUSAL.model_dump()]}
    assert json.loads(export([], "json")) == {"results": []}


def test_a_protein_without_the_chosen_pattern_is_listed_as_refused(lysozyme_result, result_with):
    results = [lysozyme_result, result_with({}, id="plain"), lysozyme_result]
    files = dict(export_files(results, "tleap", ExportOptions(pattern=1)))
    assert list(files) == ["lysozyme.leap", "lysozyme_2.leap", "refused.tsv"]
    assert "plain\tThere is no pattern 1" in files["refused.tsv"]


@pytest.mark.parametrize("format", ["jsonl", "tleap"])
def test_a_download_reads_results_only_as_it_is_sent(lysozyme_result, format):
    results = iter([lysozyme_result] * 5000)
    assert next(download(results, format).content)
    assert len(list(results)) > 4000


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("sequence", ["MKV", "MCV", "CUCXB"])
def test_results_without_bonds(result_with, format, sequence):
    assert export(result_with({}, sequence), format).strip()
