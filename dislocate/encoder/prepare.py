"""Turn a published checkpoint into the encoder's graph, once, for `dislocate setup`."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from dislocate.encoder.catalogue import Encoder
from dislocate.encoder.graph import write_graph
from dislocate.errors import InputError, UnavailableError
from dislocate.settings import Settings

_CHECKPOINT = "model.safetensors"


def prepare(
    encoder: Encoder, settings: Settings, folders: Sequence[Path], report: Callable[[str], None]
) -> None:
    """Use a checkpoint under `folders` if any are given, or else the Hugging Face hub's."""
    path = encoder.path(settings)
    path.parent.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path.parent}.lock"):
        if path.exists():
            return
        checkpoint = _find(encoder, folders) if folders else download(encoder)
        report(f"Converting ESM-2 {encoder.name} to int8.")
        # The folder appears whole or not at all.
        partial = path.parent.with_name(f"{path.parent.name}.partial")
        partial.mkdir(exist_ok=True)
        write_graph(encoder, checkpoint_tensors(checkpoint), partial / path.name)
        shutil.rmtree(path.parent, ignore_errors=True)
        partial.rename(path.parent)


def download(encoder: Encoder) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(encoder.repository, _CHECKPOINT))
    except Exception as error:  # The hub client passes on its HTTP library's errors.
        raise UnavailableError(
            "download_failed",
            f"Could not download {encoder.repository} from huggingface.co: {error} "
            "To use a copy of your own, name its folder with --encoder-folder.",
        ) from error


def checkpoint_tensors(checkpoint: Path) -> Callable[[str], NDArray[np.float32]]:
    def tensor(name: str) -> NDArray[np.float32]:
        # Opened for each tensor: a mapping that stayed open would grow to the file's size.
        with safe_open(checkpoint, "numpy") as tensors:
            return np.asarray(tensors.get_tensor(f"esm.{name}"), dtype=np.float32)

    return tensor


def _find(encoder: Encoder, folders: Sequence[Path]) -> Path:
    last_bias = f"encoder.layer.{encoder.layers - 1}.output.dense.bias"
    for checkpoint in sorted(path for folder in folders for path in folder.rglob(_CHECKPOINT)):
        try:
            if checkpoint_tensors(checkpoint)(last_bias).shape == (encoder.width,):
                return checkpoint
        except SafetensorError:
            continue
    raise InputError(
        "no_checkpoint",
        f"Found no whole {_CHECKPOINT} of {encoder.repository} under "
        f"{', '.join(map(str, folders))}.",
    )
