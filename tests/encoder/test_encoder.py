import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from dislocate.encoder.catalogue import ENCODERS
from dislocate.encoder.graph import write_graph
from dislocate.encoder.prepare import checkpoint_tensors, download, prepare
from dislocate.encoder.session import encode, open_session
from dislocate.encoder.tokens import tokenize
from dislocate.errors import InputError
from dislocate.settings import Settings

SMALLEST = ENCODERS["8M"]


@pytest.fixture(scope="module")
def reference():
    """What the graph should give, worked out from the stored outputs of transformers."""
    stored = np.load(Path(__file__).with_name("reference.npz"))
    sequence = str(stored["sequence"])
    places = [place for place, residue in enumerate(sequence, 1) if residue == "C"]
    sites = [
        [token for token in site if 1 <= token <= len(sequence)]
        for place in places
        for site in (range(place - 3, place), [place], range(place + 1, place + 4))
    ]
    full = stored["last_attention"]
    pooled = [[full[:, rows][:, :, columns].sum((1, 2)) for columns in sites] for rows in sites]
    hidden = stored["hidden"]
    return sequence, [hidden[places], hidden.mean(0), np.transpose(pooled, (2, 0, 1))]


def last_layer(path, sequence):
    embeddings, mean, attention = encode(open_session(path, 1), sequence)
    return [embeddings[:, -SMALLEST.width :], mean, attention[-SMALLEST.heads :: 4]]


def test_the_float_graph_equals_transformers(reference, tmp_path):
    sequence, expected = reference
    path = tmp_path / "model.onnx"
    write_graph(SMALLEST, checkpoint_tensors(download(SMALLEST)), path, quantize=False)
    for ours, theirs in zip(last_layer(path, sequence), expected, strict=True):
        # The checkpoint rounds the rotary frequencies to half precision; the graph does not.
        np.testing.assert_allclose(ours, theirs, atol=2e-3)


def test_the_int8_graph_from_a_users_folder_follows_transformers(reference, tmp_path):
    sequence, expected = reference
    (tmp_path / "mine/esm").mkdir(parents=True)
    (tmp_path / "mine/esm/model.safetensors").symlink_to(download(SMALLEST))
    settings = Settings(cache_dir=tmp_path / "cache")
    prepare(SMALLEST, settings, [tmp_path / "mine"], print)
    for ours, theirs in zip(last_layer(SMALLEST.path(settings), sequence), expected, strict=True):
        assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.99


@pytest.mark.parametrize("content", ["another model", "cut short"])
def test_a_folder_without_the_right_checkpoint_is_refused(tmp_path, content):
    whole = download(SMALLEST).read_bytes()
    (tmp_path / "model.safetensors").write_bytes(whole[:9999] if content == "cut short" else whole)
    settings = Settings(cache_dir=tmp_path / "cache")
    with pytest.raises(InputError, match="esm2_t30_150M_UR50D"):
        prepare(ENCODERS["150M"], settings, [tmp_path], print)
    assert not ENCODERS["150M"].path(settings).exists()


def test_every_letter_has_a_token_and_j_is_unknown():
    tokens = tokenize("ABCDEFGHIJKLMNOPQRSTUVWXYZ")[1:-1]
    assert len(set(tokens)) == 25
    assert tokens[9] == tokens[23]


def test_onnxruntime_keeps_no_telemetry(language_models, tmp_path):
    """With telemetry on, it stores a device identifier under the user's home."""
    inherited = {
        k: v for k, v in os.environ.items() if k != "CI" and not k.startswith(("ORT_", "XDG_"))
    }
    variables = inherited | {"HOME": str(tmp_path), "DISLOCATE_CACHE_DIR": str(language_models)}
    script = "import dislocate; dislocate.predict('ECCNPACGRHYSC', methods='esm-fast')"
    subprocess.run([sys.executable, "-c", script], env=variables, check=True)
    assert list(tmp_path.rglob("*")) == []
