from itertools import combinations

import numpy as np
import pytest
from Bio.SeqUtils import molecular_weight
from sklearn.svm import SVR

from dislocate.methods.dislocate.svr import Pairs, Scales
from dislocate.profiles.profile import AMINO_ACIDS, Profile
from training.data import Record
from training.dislocate.svr import COST, EPSILON, fit_svr


def chain(seed, bonds):
    random = np.random.default_rng(seed)
    residues = random.choice(list(AMINO_ACIDS.replace("C", "")), 40 + 20 * bonds)
    offsets = random.choice(len(residues), 2 * bonds, replace=False)
    residues[offsets] = "C"
    pairs = np.sort(offsets.reshape(-1, 2) + 1).tolist()
    return Record(id=str(seed), sequence="".join(residues), bonds=pairs)


def spelled_out(record, scales):
    """Each pair's 545 features, written as the paper lists them."""
    sequence, count = record.sequence, len(record.bonded)
    rows = np.pad(np.tanh(Profile.blosum(sequence).scores / 4), ((6, 6), (0, 0))) * scales.window
    sizes = np.tanh([len(sequence) / 400, molecular_weight(sequence, "protein") / 44_000])
    composition = np.array([sequence.count(each) / len(sequence) for each in AMINO_ACIDS])
    return [
        [
            *rows[a - 1 : a + 12].ravel(),
            *rows[b - 1 : b + 12].ravel(),
            *(scales.order * i / count, scales.order * j / count),
            scales.separation * np.log(b - a),
            *(scales.size * sizes),
            *(scales.composition * composition),
        ]
        for (i, a), (j, b) in combinations(enumerate(record.bonded, 1), 2)
    ]


def test_the_factorised_kernel_equals_libsvm_on_545_features():
    records, unseen = [chain(seed, 2 + seed % 4) for seed in range(20)], chain(99, 13)
    svr = fit_svr(records, {each.sequence: Profile.blosum(each.sequence) for each in records})
    scales = Scales()
    features = np.vstack([spelled_out(record, scales) for record in records])
    assert features.shape[1] == 545
    targets = [pair in each.bonds for each in records for pair in combinations(each.bonded, 2)]
    reference = SVR(gamma=scales.gamma, C=COST, epsilon=EPSILON).fit(features, targets)
    for record in records[3], unseen:
        ends = list(combinations(range(len(record.bonded)), 2))
        pairs = Pairs.of(Profile.blosum(record.sequence), [p - 1 for p in record.bonded], ends)
        expected = reference.predict(spelled_out(record, scales))
        assert np.ptp(expected) > 0.1
        assert svr.scores(pairs) == pytest.approx(expected, abs=0.02)
