"""How near each encoder comes to the fastest int8 product that onnxruntime achieves here."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import onnx

from dislocate.encoder.catalogue import ENCODERS
from dislocate.encoder.session import encode, open_session
from dislocate.settings import Settings

_SIDE = 2048


def encoder_rows(sequence: str, settings: Settings) -> Iterator[list[str]]:
    peak = _peak(settings.threads)
    yield ["Encoder", "Residues a second", "int8 operations a second", "Share of the peak"]
    for encoder in ENCODERS.values():
        session = open_session(encoder.path(settings), settings.threads)
        seconds = min(repeat(partial(encode, session, sequence), number=1, repeat=4))
        rate = 2 * 12 * encoder.layers * encoder.width**2 * (len(sequence) + 2) / seconds
        yield [encoder.name, f"{len(sequence) / seconds:,.0f}", _tera(rate), f"{rate / peak:.0%}"]
    yield [f"One {_SIDE}³ product", "", _tera(peak), "100%"]


def _tera(rate: float) -> str:
    return f"{rate / 1e12:.2f} × 10¹²"


def _peak(threads: int) -> float:
    model = onnx.parser.parse_model(
        """<ir_version: 9, opset_import: ["" : 20]>
        product (uint8[n, n] a) => (int32[n, n] c) { c = MatMulInteger(a, b) }"""
    )
    values = np.random.default_rng(0).integers(0, 127, (_SIDE, _SIDE), np.uint8)
    model.graph.initializer.append(onnx.numpy_helper.from_array(values.astype(np.int8), "b"))
    with TemporaryDirectory() as folder:
        onnx.save(model, Path(folder) / "product.onnx")
        session = open_session(Path(folder) / "product.onnx", threads)
    return 2 * _SIDE**3 / min(repeat(lambda: session.run(None, {"a": values}), number=1, repeat=50))
