"""Each trained network, with the encoder that it reads."""

from typing import NamedTuple

NETWORK_FILE = "network.onnx"


class Stage(NamedTuple):
    model: str
    """Its folder under `Settings.models_dir`."""
    encoder: str


FIRST_LOOK = Stage("esm-first-look", "8M")
FAST = Stage("esm-fast", "150M")
ACCURATE = Stage("esm", "650M")
