"""Run ONNX graphs, each loaded once for the process."""

from functools import cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from dislocate.encoder.catalogue import PROBE_FILE
from dislocate.encoder.tokens import cysteine_tokens, site_pooling, tokenize

_PROVIDERS = ["CPUExecutionProvider"]
_loading = Lock()


class Encoding(NamedTuple):
    """The outputs that `graph` describes."""

    embeddings: NDArray[np.float32]
    mean: NDArray[np.float32]
    attention: NDArray[np.float32]


def encode(session: onnxruntime.InferenceSession, sequence: str) -> Encoding:
    """Encode one window that has a cysteine.

    Never a batch: inputs are quantised tensor by tensor, so one protein would change another.
    """
    tokens = tokenize(sequence)
    pooling = site_pooling(tokens)
    rows = np.flatnonzero(pooling.any(axis=1)).astype(np.int64)
    inputs = {
        "tokens": tokens[None],
        "cysteines": cysteine_tokens(tokens),
        "rows": rows,
        "pooling": pooling,
        "row_pooling": np.ascontiguousarray(pooling[rows].T),
    }
    return Encoding(*session.run(Encoding._fields, inputs))


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    with _loading:
        return _open(path, threads)


@cache
def _open(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # The default order keeps every layer's attention alive at once: 7 GB for a full window.
    options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED
    options.enable_mem_pattern = False
    # Idle threads would spin on cores that other proteins and psiblast are using.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    probe = path.with_name(PROBE_FILE)
    if probe.exists() and _products_saturate(probe):
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(path, options, providers=_PROVIDERS)


def _products_saturate(probe: Path) -> bool:
    """x86 without VNNI sums pairs of uint8 × int8 products in 16 bits, which overflows.

    onnxruntime's remedy, unsigned weights, halves the speed of processors that do not need it.
    """
    session = onnxruntime.InferenceSession(probe, providers=_PROVIDERS)
    inputs = {"a": np.full((16, 16), 255, np.uint8), "b": np.full((16, 16), 127, np.int8)}
    return bool((session.run(None, inputs)[0] != 16 * 255 * 127).any())
