import random

import numpy as np
import pytest

from dislocate.errors import InputError
from dislocate.methods.nearest.model import Model, score_windows, squashed
from dislocate.profiles import Profile
from training.data import Record
from training.nearest.baselines import sp39_runs
from training.nearest.fitting import Fitter


def record(number, bonded=None, **fields):
    """Bonded chains are rich in small residues, the others in charged ones."""
    bonded = number % 2 if bonded is None else bonded
    letters = random.Random(number).choices("GSTNPKE" if number % 2 else "EKLRDGS", k=40)
    for position in (5, 15, 25, 35):
        letters[position - 1] = "C"
    fold = number // 2 % 5
    fields = {"fold": fold, "near_folds": [fold], "kingdom": "animal"} | fields
    bonds = [(5, 25), (15, 35)] if bonded else []
    return Record(id=f"p{number}", sequence="".join(letters), bonds=bonds, **fields)


def fitter(records):
    return Fitter(records, {each.sequence: Profile.blosum(each.sequence) for each in records})


def test_the_saved_model_gives_the_margins_of_the_fitted_svm(tmp_path):
    records = [record(number) for number in range(60)]
    fitted = fitter(records)
    fitted.model(0).save(tmp_path)
    classifier = Model.load(tmp_path).classifier
    windows = (squashed(score_windows(Profile.blosum(each.sequence))) for each in records)
    margins = np.array([classifier.margin(each) for each in windows])
    assert margins == pytest.approx(fitted.svms.fit(0).margins, abs=1e-3)
    unseen = [each.group == 0 for each in records]
    assert list(margins[unseen] > 0) == [bool(each.bonds) for each in records if each.group == 0]


def test_neither_a_test_chain_nor_its_homologue_changes_the_model():
    def model(flip):
        tested = [record(n, bool(n % 2) != flip, fold=5, near_folds=[5]) for n in range(100, 140)]
        related = [
            record(n, bool(n % 2) != flip, fold=1, near_folds=[0, 1]) for n in range(60, 100)
        ]
        extra = record(141, fold=None, near_folds=[10])
        return fitter([*map(record, range(60)), *tested, *related, extra]).model(0)

    one, other = model(False), model(True)
    assert {int(name[1:]) for name in one.ids} <= {n for n in range(60) if n // 2 % 5}
    assert (one.gamma, one.bias, list(one.weights)) == (
        other.gamma,
        other.bias,
        list(other.weights),
    )


def test_chains_of_one_kind_only_are_refused():
    with pytest.raises(InputError, match="too few chains"):
        fitter([record(number, bonded=True) for number in range(20)]).model()


def test_sp39_takes_its_templates_from_the_other_folds():
    twins = [record(1, fold=0), record(1, fold=0).model_copy(update={"id": "twin"})]
    other = record(3, fold=1).model_copy(update={"bonds": [(5, 15), (25, 35)]})
    records = [*twins, other]
    runs = dict(sp39_runs(records, {e.sequence: Profile.blosum(e.sequence) for e in records}))
    assert [guesses["twin"].bonds for guesses in runs.values()] == [((5, 15), (25, 35))] * 3
