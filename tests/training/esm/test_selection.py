"""What keeps the language-model methods' scores honest. None of it needs PyTorch."""

import random
from collections import defaultdict

import numpy as np
import pytest

from dislocate.methods.esm.calibration import Calibration, Opinion
from training.data import Record
from training.esm.calibrating import calibrate, matchings
from training.esm.examples import FINAL, KNOWN_FAMILIES, Labelled
from training.esm.selection import Sources, select


def protein(name, rng, **fields):
    residues = rng.choices("ADEFGHIKLMNPQRSTVWY", k=90)
    for position in (10, 30, 50, 70):
        residues[position - 1] = "C"
    return Record(id=name, sequence="".join(residues), kingdom="animal", **fields)


def test_no_split_learns_from_a_homologue_of_what_tests_it():
    rng = random.Random(0)
    chains = [protein(f"c{n}", rng, bonds=[(10, 50)], fold=n % 20) for n in range(40)]
    negatives = [protein(f"n{n}", rng) for n in range(20)]
    records = {record.id: record for record in chains + negatives}
    homologues = defaultdict(dict)
    for _ in range(50):
        a, b = (record.sequence for record in rng.sample(list(records.values()), 2))
        homologues[a][b] = homologues[b][a] = rng.choice([0.25, 0.6])

    examples = select(Sources(chains, [], negatives[:10], negatives[10:], ["MKC" * 9]), homologues)

    tests = [(example, split) for example in examples for split in example.tests]
    assert {split for _, split in tests} == set(range(FINAL))
    assert any(example.id.startswith("n") for example, _ in tests)
    for tested, split in tests:
        allowed = 0.4 if split == KNOWN_FAMILIES else 0
        relatives = homologues[records[tested.id].sequence] | {records[tested.id].sequence: 1}
        for example in examples:
            if split in example.trains:
                assert relatives.get(records[example.id].sequence, 0) <= allowed
    for example in examples:
        assert len(example.doubt) == len(example.metal) == example.sequence.count("C")
        assert all(example.sequence[a] == example.sequence[b] == "C" for a, b in example.bonds)


def test_calibration_recovers_the_distribution_that_made_the_labels():
    rng = np.random.default_rng(0)
    true = Calibration(pair=(0.4, 0.9, -1.2, 0.5), metal=(0.7, -1.0))
    pairs, cases = np.transpose(np.triu_indices(5, 1)), []
    for _ in range(3000):
        opinion = Opinion(rng.normal(0, 3, (5, 5)), rng.normal(0, 2, 5))
        verdict = true.verdict(opinion)
        masses = np.exp(matchings(5) @ verdict.gains[tuple(pairs.T)])
        pattern = matchings(5)[rng.choice(len(masses), p=masses / masses.sum())]
        metal = rng.random(5) < 1 / (1 + np.exp(-verdict.metal))
        bonds = pairs[pattern > 0].tolist()
        cases.append((Labelled("", "CCCCC", bonds, [0] * 5, metal.tolist(), 1, []), opinion))

    fitted = calibrate(cases, cases)

    assert fitted.pair == pytest.approx(true.pair, abs=0.2)
    assert fitted.metal == pytest.approx(true.metal, abs=0.1)
