import shutil

import numpy as np
import pytest
from Bio.Align import substitution_matrices

from dislocate.errors import ToolError
from dislocate.profiles import database, profiles, search
from dislocate.profiles.profile import AMINO_ACIDS
from dislocate.profiles.pssm import parse_pssm
from dislocate.programs import execute
from dislocate.run import Run
from dislocate.settings import Settings
from tests.fixtures.profiles import FAMILIES, write_mutants

pytestmark = pytest.mark.usefixtures("profile_database")
LYSOZYME, BPTI = FAMILIES["lysozyme"], FAMILIES["bpti"]


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """Settings for a database that is large enough to get a prefilter."""
    settings = Settings(cache_dir=tmp_path_factory.mktemp("a folder with spaces"), threads=2)
    database.prepare(settings, write_mutants(settings.cache_dir / "large.fasta", each=110))
    assert database.open_database(settings).indexed
    yield settings
    shutil.rmtree(settings.cache_dir)


def replace_program(monkeypatch, folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=":")


def test_the_profile_agrees_with_a_plain_run_of_psiblast(tmp_path):
    (tmp_path / "query").write_text(LYSOZYME)
    command = "psiblast -query query -num_iterations 3 -inclusion_ethresh 0.001 -out_ascii_pssm m"
    execute([*command.split(), "-db", database.open_database(Settings()).blast], folder=tmp_path)
    (profile,) = profiles([LYSOZYME], Run())
    plain = parse_pssm((tmp_path / "m").read_text(), LYSOZYME)
    assert profile.has_homologues
    # The plain run converges in its second iteration here, and then keeps its first matrix.
    assert np.corrcoef(profile.scores.ravel(), plain.scores.ravel())[0, 1] > 0.99
    conserved = profile.percentages[:, AMINO_ACIDS.index("C")] == 100
    assert conserved.tolist() == [residue == "C" for residue in LYSOZYME]


def test_the_prefilter_agrees_with_the_full_search_whatever_the_batch(indexed):
    batch = profiles([BPTI, "ACGT", LYSOZYME, "X" * 30, BPTI, "C"], Run(indexed))
    (alone,) = profiles([LYSOZYME], Run(indexed))
    (full,) = profiles([LYSOZYME], Run(indexed.model_copy(update={"prefilter": False})))
    assert [each.has_homologues for each in batch] == [True, False, True, False, True, False]
    assert np.array_equal(batch[2].matrix, alone.matrix)
    assert np.array_equal(alone.scores, full.scores)


def test_a_failed_prefilter_is_an_error(indexed, monkeypatch, tmp_path):
    replace_program(monkeypatch, tmp_path, "mmseqs", "echo no memory >&2; exit 1")
    with pytest.raises(ToolError, match=r"mmseqs failed.*no memory"):
        profiles([BPTI], Run(indexed))


@pytest.mark.parametrize("sequence", ["MWHCWHWCPW", "C", "XXXXXXXX"])
def test_without_a_homologue_the_rows_are_blosum62(sequence):
    (profile,) = profiles([sequence], Run())
    blosum = substitution_matrices.load("BLOSUM62")
    assert not profile.has_homologues
    assert profile.scores.tolist() == [[blosum[a, b] for b in AMINO_ACIDS] for a in sequence]


def test_every_letter_keeps_its_row():
    (profile,) = profiles(["XUOJBZ" + BPTI + "XX"], Run())
    (plain,) = profiles([BPTI], Run())
    assert np.array_equal(profile.percentages[10:-6], plain.percentages[4:-4])


def test_pieces_of_a_long_sequence_are_joined_in_register(monkeypatch):
    monkeypatch.setattr(search, "PIECE", 150)
    sequence = LYSOZYME + FAMILIES["ribonuclease"] + BPTI
    (profile,) = profiles([sequence], Run())
    conserved = profile.percentages[:, AMINO_ACIDS.index("C")] == 100
    assert conserved.tolist() == [residue == "C" for residue in sequence]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo BLAST engine error >&2; exit 3", "BLAST engine error"),
        ("echo 1e-20", "wrote no matrix"),
        ("echo 1e-20; echo '    1 R  1 2' > matrix", "incomplete matrix"),
    ],
)
def test_a_psiblast_failure_is_an_error_and_is_not_cached(script, message, monkeypatch, tmp_path):
    run = Run.local(Settings())
    sequence = BPTI + "W" * len(script)
    with monkeypatch.context() as patch:
        replace_program(patch, tmp_path, "psiblast", script)
        with pytest.raises(ToolError, match=message):
            profiles([sequence], run)
    assert profiles([sequence], run)[0].has_homologues


def test_the_cache_is_by_sequence_database_and_settings(indexed, monkeypatch, tmp_path):
    cache = Run.local(Settings(cache_dir=tmp_path)).cache
    (first,) = profiles([BPTI], Run(indexed, cache))
    replace_program(monkeypatch, tmp_path, "psiblast", "exit 1")
    assert np.array_equal(profiles([BPTI], Run(indexed, cache))[0].matrix, first.matrix)
    unfiltered = indexed.model_copy(update={"prefilter": False})
    for sequence, settings in (BPTI + "A", indexed), (BPTI, Settings()), (BPTI, unfiltered):
        with pytest.raises(ToolError):
            profiles([sequence], Run(settings, cache))


def test_a_damaged_cache_entry_is_searched_again(tmp_path):
    run = Run(cache=Run.local(Settings(cache_dir=tmp_path)).cache)
    (first,) = profiles([BPTI], run)
    (entry,) = tmp_path.glob("profiles/*/*")
    entry.write_bytes(entry.read_bytes()[:50])
    assert np.array_equal(profiles([BPTI], run)[0].matrix, first.matrix)
