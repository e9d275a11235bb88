"""From examples to an exported network. Runs where the `train-esm` extra is installed."""

import random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from dislocate.encoder.catalogue import ENCODERS  # noqa: E402
from dislocate.encoder.session import encode, open_session  # noqa: E402
from dislocate.methods.esm.method import Reader  # noqa: E402
from dislocate.methods.esm.stages import FIRST_LOOK, NETWORK_FILE  # noqa: E402
from dislocate.settings import Settings  # noqa: E402
from tests.fixtures.profiles import FAMILIES  # noqa: E402
from training.esm.encoder import BatchEncoder  # noqa: E402
from training.esm.ensembles import train  # noqa: E402
from training.esm.examples import FINAL, Labelled, mutated  # noqa: E402
from training.esm.export import export  # noqa: E402
from training.esm.fitting import Schedule  # noqa: E402

SMALL = ENCODERS[FIRST_LOOK.encoder]


def test_the_batched_encoder_follows_the_graph(language_models):
    path = SMALL.path(Settings(cache_dir=language_models))
    sequences = [FAMILIES["lysozyme"], FAMILIES["crambin"]]
    batched = BatchEncoder(SMALL, path, torch.device("cpu"))(sequences)
    for sequence, encoding in zip(sequences, batched, strict=True):
        for ours, theirs in zip(encoding, encode(open_session(path, 1), sequence), strict=True):
            assert np.corrcoef(ours.flatten(), theirs.ravel())[0, 1] > 0.99


def test_an_exported_network_has_learnt_its_examples(language_models, tmp_path):
    crambin = Labelled(
        "crambin", FAMILIES["crambin"], [(2, 39), (3, 31), (15, 25)], [0] * 6, [0] * 6, 1, [FINAL]
    )
    rng = random.Random(0)
    settings = Settings(cache_dir=language_models, models_dir=tmp_path)
    examples = [mutated(crambin, rng) for _ in range(6)]
    train(SMALL, 1, examples, settings, tmp_path, Schedule(epochs=30))
    (tmp_path / FIRST_LOOK.model).mkdir()
    export(SMALL, tmp_path / "weights.npz", tmp_path / FIRST_LOOK.model / NETWORK_FILE)

    opinion = Reader(FIRST_LOOK, settings).opinion(crambin.sequence)

    assert opinion.partners.argmax(axis=1).tolist() == [5, 4, 3, 2, 1, 0]
