import random

import numpy as np
import pytest
from sklearn import metrics as reference

from training.data import Record
from training.evaluation.guesses import Guess
from training.evaluation.metrics import Outcomes, Scores, outcomes

SEQUENCE = "C" * 8


def scored(guess, **labels):
    return Scores([Record(id="p", sequence=SEQUENCE, **labels)], {"p": Guess(guess)})


def random_pattern(chance):
    ends = chance.sample(range(1, 9), 2 * chance.randrange(4))
    return [tuple(sorted(pair)) for pair in zip(ends[::2], ends[1::2], strict=True)]


def test_classification_indices_agree_with_scikit_learn():
    chance = random.Random(0)
    records = [
        Record(id=str(i), sequence=SEQUENCE, bonds=random_pattern(chance)) for i in range(99)
    ]
    guesses = {record.id: Guess(tuple(random_pattern(chance))) for record in records}
    truth = np.array([[c in each.bonded for c in each.cysteines] for each in records])
    called = np.array([[c in guesses[each.id].bonded for c in each.cysteines] for each in records])
    cysteines, chains = (truth.ravel(), called.ravel()), (truth.any(axis=1), called.any(axis=1))
    expected = {
        "Q2": reference.accuracy_score(*cysteines),
        "Pr": reference.precision_score(*cysteines),
        "Rc": reference.recall_score(*cysteines),
        "F1": reference.f1_score(*cysteines),
        "CC": reference.matthews_corrcoef(*cysteines),
        "Qprot": reference.accuracy_score(truth, called),
        "Q1": reference.accuracy_score(*chains),
        "P1": reference.precision_score(*chains),
        "R1": reference.recall_score(*chains),
    }
    scores = Scores(records, guesses)
    assert {index: scores[index] / 100 for index in expected} == pytest.approx(expected)


def test_qp_counts_bonded_proteins_and_qp_all_every_one():
    labels = {"right": [(1, 2)], "half": [(1, 2), (3, 4)], "free": [], "fooled": []}
    records = [Record(id=name, sequence=SEQUENCE, bonds=bonds) for name, bonds in labels.items()]
    guesses = {
        "right": Guess(((1, 2),)),
        "half": Guess(((1, 2), (3, 5))),
        "free": Guess(),
        "fooled": Guess(((1, 2), (3, 4))),
    }
    scores = Scores(records, guesses)
    found = [scores[index] for index in ("Qp", "Qp_all", "Rb", "Pb", "any_bond")]
    assert found == pytest.approx([50, 50, 200 / 3, 40, 75])


def test_a_bond_is_judged_unless_both_ends_are_unknown():
    labels = {"bonds": [(1, 2)], "unknown": [3, 4], "interchain": [5]}
    unjudged = scored(((1, 2), (3, 4)), **labels)
    assert (unjudged["Qp"], unjudged["Pb"], unjudged["Q2"]) == (100, 100, 100)
    for known_end in (5, 6):
        wrong = scored(((1, 2), (3, known_end)), **labels)
        assert (wrong["Qp"], wrong["Pb"], wrong["Q2"]) == pytest.approx((0, 50, 500 / 6))


def test_inferred_bonds_neither_earn_nor_cost():
    labels = {"bonds": [(1, 2), (3, 4), (5, 6)], "experimental": [(1, 2)], "unknown": [7, 8]}
    assert scored(((1, 2), (3, 5)), **labels)["Qp"] == 100
    assert scored(((3, 4), (5, 6)), **labels)["Rb"] == 0


def test_the_interval_follows_families_not_proteins():
    guesses = {str(i): Guess(((1, 2),) if i < 200 else ()) for i in range(400)}

    def interval(family_size):
        return Scores(
            (
                Record(id=str(i), sequence="CC", bonds=[(1, 2)], family=i // family_size)
                for i in range(400)
            ),
            guesses,
        ).interval("Qp")

    # The binomial's 1.96 * 50 / sqrt(families).
    assert interval(1) == pytest.approx((45.1, 54.9), abs=0.6)
    assert interval(16)[0] < 35 and interval(16)[1] > 65


def test_a_paired_difference_cancels_what_two_runs_share():
    records = [Record(id=str(i), sequence="CC", bonds=[(1, 2)]) for i in range(40)]
    scores = Scores(records, {str(i): Guess(((1, 2),) * (i % 2)) for i in range(40)})
    assert scores.interval("Qp", minus=scores) == (0, 0)


def test_a_record_without_a_guess_is_an_error():
    with pytest.raises(KeyError):
        Scores([Record(id="p", sequence="CC")], {})


def test_calibration_error_weighs_each_bin_by_its_size():
    stated, happened = np.array([1.0, 0.9, 0.95, 0.25]), np.array([1.0, 0, 1, 0])
    expected = 0.75 * (0.95 - 2 / 3) + 0.25 * 0.25
    assert Outcomes(stated, happened).calibration_error() == pytest.approx(expected)


def test_outcomes_leave_out_what_is_unknown():
    record = Record(id="p", sequence="CCCCC", bonds=[(1, 2)], unknown=[3, 4])
    guess = Guess(((1, 2), (3, 4)), (0.9, 0.8), (0.1, 0.2, 0.3, 0.4, 0.5), 0.7)
    found = outcomes([record], {"p": guess})
    assert {
        level: [*zip(o.probability, o.happened, strict=True)] for level, o in found.items()
    } == {
        "cysteine": [(0.1, 1), (0.2, 1), (0.5, 0)],
        "bond": [(0.9, 1)],
        "pattern": [(0.7, 1)],
    }
