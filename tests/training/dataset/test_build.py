import random

import pytest

from dislocate.errors import InputError
from dislocate.run import Run
from training.data import load, trainable
from training.dataset.build import build

LETTERS = "ADEFGHIKLMNPQRSTVWY"
BOND = [(("A", 10), ("A", 60), 2.05)]
SEEN = "ECO:0000269|PubMed:1"


def protein(seed):
    letters = random.Random(seed).choices(LETTERS, k=150)
    letters[9] = letters[59] = "C"
    return "".join(letters)


def mutated(sequence, every):
    chance = random.Random(every)
    return "".join(
        chance.choice(LETTERS) if place % every == 0 and letter != "C" else letter
        for place, letter in enumerate(sequence)
    )


@pytest.fixture(scope="module")
def sets(write_structure, entry_text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    first, second, third = map(protein, range(3))
    for name, sequence, fields in [
        ("best.cif", first, {"near": BOND, "resolution": 1.0}),
        ("mutant.pdb", mutated(first, 40), {"near": BOND}),
        ("relative.pdb", mutated(first, 4), {"near": BOND}),
        ("piece.pdb", first[:55] + protein(9)[55:] + protein(8), {}),
        ("oxidised.pdb", second, {"near": BOND, "resolution": 1.0}),
        ("reduced.pdb", second, {}),
        ("alone.pdb", third, {}),
        ("blurred.pdb", protein(4), {"resolution": 3.5}),
    ]:
        write_structure(folder / name, {"A": sequence}, **fields)
    (folder / "broken.cif").write_text("not a structure")
    secreted = f"Secreted {{{SEEN}}}."
    (folder / "uniprot.dat").write_text(
        entry_text("P00001", third + protein(5), bonds=[("10..60", SEEN, "")], location=secreted)
        + entry_text("P00002", mutated(second, 5), bonds=[("10..60", "ECO:0000250", "")])
        + entry_text("P00003", mutated(third, 5), location=f"Nucleus {{{SEEN}}}.")
        + entry_text("P00004", protein(6), location=secreted)
        + entry_text("P00005", protein(7), location=secreted, flags="Fragment")
        + entry_text("P00006", protein(10), location=secreted, lineage="Bacteria")
    )
    counts = build(folder / "data", folder, [folder / "uniprot.dat"], 2.5, Run())
    return {name: {each.id: each for each in load(folder / "data", name)} for name in counts}


def test_the_best_of_near_copies_is_kept(sets):
    assert set(sets["chains"]) == {"best_A", "relative_A", "piece_A", "oxidised_A", "alone_A"}
    best = sets["chains"]["best_A"]
    assert (best.bonds, best.kingdom, best.reliable) == ([(10, 60)], "animal", True)


def test_copies_that_disagree_make_the_chain_unreliable(sets):
    assert not sets["chains"]["oxidised_A"].reliable


def test_homologues_share_a_fold_and_close_ones_are_not_scored(sets):
    chains = sets["chains"]
    best, piece, relative = chains["best_A"], chains["piece_A"], chains["relative_A"]
    assert (best.family, best.fold) == (piece.family, piece.fold) == (0, 0)
    assert (relative.fold, relative.near_folds) == (None, [0])
    assert len({chains[name].fold for name in ("best_A", "oxidised_A", "alone_A")}) == 3
    assert sets["annotated"]["P00001"].fold == chains["alone_A"].fold


def test_only_entries_with_experimental_bonds_are_scored(sets):
    inferred = sets["annotated"]["P00002"]
    assert (inferred.fold, inferred.experimental, inferred.representative) == (None, [], True)
    assert inferred.near_folds == [sets["chains"]["oxidised_A"].fold]


def test_localization_proteins_are_kept_from_the_folds_of_their_homologues(sets):
    located = sets["localization"]
    assert set(located) == {"P00001", "P00003", "P00004"}
    assert located["P00001"].partition == located["P00003"].partition != located["P00004"].partition
    allowed = trainable(located.values(), sets["chains"]["alone_A"].group)
    assert [each.id for each in allowed] == ["P00004"]


def test_a_folder_without_structures_is_refused_and_nothing_written(tmp_path):
    with pytest.raises(InputError, match="no PDB or mmCIF file"):
        build(tmp_path / "data", tmp_path, [], 2.5, Run())
    assert not (tmp_path / "data").exists()
