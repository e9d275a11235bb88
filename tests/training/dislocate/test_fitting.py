"""Fitting and scoring on a small data folder whose rules are planted."""

import gzip
import random

import numpy as np
import pytest

from dislocate.methods.dislocate.model import Model
from dislocate.profiles import Profile
from dislocate.run import Run
from training.data import EUKARYOTES, Record
from training.dislocate import evaluation, fitting
from training.dislocate.bonding_state import labelling
from training.dislocate.samples import Samples
from training.evaluation.metrics import Scores

LETTERS = {
    "secretory": "LLAVWG",
    "cytoplasm": "EEDIAG",
    "nucleus": "KKPQAG",
    "mitochondrion": "RRFMAG",
    "chloroplast": "SSTNAG",
}


def residues(generator, compartment, count):
    return "".join(generator.choices(LETTERS[compartment], k=count))


def chain(generator, number):
    """Secreted chains have two nested bonds, and the others none."""
    compartment = "secretory" if number % 2 else "cytoplasm"
    sequence = "C".join(residues(generator, compartment, 12) for _ in range(5))
    bonds = [(13, 52), (26, 39)] if number % 2 else []
    return Record(
        id=f"c{number}", sequence=sequence, kingdom="animal", bonds=bonds, fold=number % 20
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    generator, folder = random.Random(0), tmp_path_factory.mktemp("data")
    located = [
        Record(
            id=f"{kingdom}-{compartment}-{number}",
            sequence=residues(generator, compartment, 120),
            kingdom=kingdom,
            compartment=compartment,
            partition=number % 3,
            near_folds=[number],
        )
        for kingdom in EUKARYOTES
        for compartment in LETTERS
        for number in range(6)
        if kingdom == "plant" or compartment != "chloroplast"
    ]
    chains = [chain(generator, number) for number in range(60)]
    for name, records in {"chains": chains, "annotated": [], "localization": located}.items():
        lines = "".join(record.model_dump_json() + "\n" for record in records)
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    return folder


@pytest.fixture(autouse=True)
def without_searches(monkeypatch, profile_database):
    """Random sequences have no homologue, so searching would give these same rows."""
    monkeypatch.setattr(
        "training.profiles.profiles", lambda sequences, run: list(map(Profile.blosum, sequences))
    )


def test_cross_validation_recovers_the_planted_rules(folder):
    runs, samples = dict(evaluation.evaluate(folder, Run())), Samples.load(folder)
    placed = runs.pop("dislocate.localization")
    assert {name: guess.compartment for name, guess in placed.items()} == {
        each.id: each.compartment for each in samples.located if each.partition != 0
    }
    assert len(runs) == 6
    for name, guesses in runs.items():
        scores = Scores([each for each in samples.chains if each.id in guesses], guesses)
        assert scores["Q2" if name.endswith("crf") else "Qp"] > 95, name


def test_a_fold_is_fitted_without_its_homologues(folder):
    kept = Samples.load(folder).without(0)
    assert {each.fold % 5 for each in kept.chains + kept.bonded} == {1, 2, 3, 4}
    assert {each.near_folds[0] for each in kept.located} == {1, 2, 3, 4}
    model = fitting.fold_model(folder, 0, Run())
    assert len(model.svr.kernel.basis.offsets) == 4 * len(kept.bonded) == 96


def test_the_written_model_is_the_fitted_one(folder, tmp_path):
    fitting.fit(folder, tmp_path, Run())
    samples = Samples.load(folder)
    profiles = {each.sequence: Profile.blosum(each.sequence) for each in samples.records}
    fitted, loaded = fitting.fit_model(samples, profiles), Model.load(tmp_path / "dislocate")
    basis = fitted.svr.kernel.basis
    assert np.array_equal(loaded.svr.scores(basis), fitted.svr.scores(basis))
    assert loaded.localized.calibration == fitted.localized.calibration != (1, 0)
    assert np.array_equal(loaded.unlocalized.grhcrf.weights, fitted.unlocalized.grhcrf.weights)
    assert set(loaded.trees["plant"]) - set(loaded.trees["fungi"]) == {"chloroplast"}
    assert "60 eukaryotic PDB chains" in (tmp_path / "dislocate" / "README.md").read_text()


def test_labels_follow_the_automaton_and_leave_unknown_ones_open():
    record = Record(id="a", sequence="CCCCCC", bonds=[(2, 4)], interchain=[5], unknown=[6])
    assert labelling(record) == ["F", "B", "F", "B", "F", None]
    assert labelling(record, parsed=True) == ["Fe", "Bo", "Fo", "Be", "Fe", None]


def test_a_chain_takes_the_compartment_of_the_protein_that_holds_it():
    generator = random.Random(0)
    one, two, three = (residues(generator, "nucleus", 60) for _ in range(3))
    located = [
        Record(id="p", sequence=f"MK{one}{two}", compartment="nucleus"),
        Record(id="q", sequence=two, compartment="cytoplasm"),
    ]
    chains = [Record(id=str(n), sequence=each) for n, each in enumerate([one, two, three])]
    assert evaluation.observed_compartments(chains, located) == {"0": "nucleus"}
