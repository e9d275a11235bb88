"""The shipped networks on the real encoders. These check the wiring, not the accuracy."""

import pytest

import dislocate
from dislocate.settings import Settings
from tests.fixtures.profiles import FAMILIES

LYSOZYME, UBIQUITIN = FAMILIES["lysozyme"], FAMILIES["ubiquitin"]
LYSOZYME_BONDS = [(6, 127), (30, 115), (64, 80), (76, 94)]
MVIIA = "MKLTCVVIVAVLLLTACQLITADDSRGTQKHRALRSTTKLSTSTRCKGKGAKCSRLMYDCCTGSCRSGKCG"
INSULIN = (
    "MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAEDLQVGQVELGGGPGAGSLQPLALEGSLQKRG"
    "IVEQCCTSICSLYQLENYCN"
)
ZINC_FINGER = "KKFACPECPKRFMRSDHLSKHIKTHQNKK"


@pytest.fixture
def settings(language_models):
    return Settings(cache_dir=language_models)


@pytest.fixture
def predict(settings):
    return lambda *args, **options: dislocate.predict(*args, settings=settings, **options)


def pairs(pattern):
    return [(bond.a, bond.b) for bond in pattern.bonds]


def test_every_method_answers_in_order_and_esm_leads(predict):
    result = predict(LYSOZYME, methods=["all"])
    assert [each.method for each in result.predictions] == [
        "esm",
        "esm-fast",
        "dislocate",
        "nearest",
    ]
    for prediction in result.predictions[:2]:
        assert pairs(prediction) == LYSOZYME_BONDS
        probabilities = [each.probability for each in (prediction, *prediction.alternatives)]
        assert len(probabilities) == 6
        assert probabilities == sorted(probabilities, reverse=True)
        assert 0.9 < sum(probabilities) <= 1.001
    assert predict(LYSOZYME).predictions == result.predictions[:1]


@pytest.mark.parametrize(
    ("precursor", "mature", "bonds"),
    [
        (MVIIA, (46, 70), [(46, 61), (53, 65), (60, 70)]),
        (INSULIN, (25, 110), [(31, 96), (43, 109), (95, 100)]),
    ],
)
def test_a_precursor_and_its_mature_chain_get_the_known_bonds(predict, precursor, mature, bonds):
    assert pairs(predict(precursor).predictions[0]) == bonds
    assert pairs(predict(precursor, region=mature).predictions[0]) == bonds


def test_zinc_ligands_are_unbonded_and_marked(predict):
    prediction = predict(ZINC_FINGER).predictions[0]
    assert prediction.bonds == []
    assert all(cysteine.metal_probability > 0.8 for cysteine in prediction.cysteines)


@pytest.mark.parametrize("sequence", [UBIQUITIN, UBIQUITIN + "C", "MC", "JUOBZXMKLC"])
def test_fewer_than_two_cysteines_is_a_certain_result(predict, sequence):
    prediction = predict(sequence).predictions[0]
    assert (prediction.bonds, prediction.probability) == ([], 1)
    assert len(prediction.cysteines) == sequence.count("C")


def test_the_rest_is_predicted_around_what_is_known(predict):
    prediction = predict(LYSOZYME, require="6-30", forbid="64-80", interchain=[115]).predictions[0]
    assert (prediction.bonds[0].b, prediction.bonds[0].probability) == (30, 1)
    for pattern in (prediction, *prediction.alternatives):
        assert (6, 30) in pairs(pattern)
        assert (64, 80) not in pairs(pattern)
        assert 115 not in sum(pairs(pattern), ())
    assert pairs(predict(ZINC_FINGER, bonded=[5]).predictions[0]) == [(5, 8)]


def test_a_result_depends_on_neither_the_batch_nor_the_threads(predict, settings):
    batch = {"a": INSULIN, "b": LYSOZYME, "c": ZINC_FINGER}
    together = dislocate.predict_many(batch, settings=settings.model_copy(update={"threads": 1}))
    assert [each.predictions for each in together] == [
        predict(sequence).predictions for sequence in batch.values()
    ]


def test_the_first_look_spares_a_cytoplasmic_protein_the_large_encoder(predict, settings):
    sequence = (  # Human cofilin-1.
        "MASGVAVSDGVIKVFNDMKVRKSSTPEEVKKRKKAVLFCLSEDKKNIILEEGKEILVGDVGQTVDDPYATFVKMLPDKDCRYALYDATY"
        "ETKESKKEDLVFIFWAPESAPLKSKMIYASSKDAIKKKLTGIKHELQANCYEEVKDRCTLAEKLGGSAVISLEGKPL"
    )
    spared = [predict(each, methods=["esm", "esm-fast"]) for each in (UBIQUITIN + "C", sequence)]
    assert any(a.cysteines == b.cysteines for a, b in (each.predictions for each in spared))
    thorough = settings.model_copy(update={"first_look": False})
    for result in spared:
        a, b = dislocate.predict(
            result.sequence, methods=["esm", "esm-fast"], settings=thorough
        ).predictions
        assert a.cysteines != b.cysteines
        assert a.bonds == result.predictions[0].bonds == []


def test_a_long_protein_is_read_to_its_end_in_windows(predict):
    spacer = "GSPEAKTQ" * 140
    prediction = predict(LYSOZYME + spacer + LYSOZYME, methods=["esm-fast"]).predictions[0]
    shift = len(LYSOZYME + spacer)
    assert pairs(prediction) == LYSOZYME_BONDS + [(a + shift, b + shift) for a, b in LYSOZYME_BONDS]
    assert "windows" in prediction.notes[0]
