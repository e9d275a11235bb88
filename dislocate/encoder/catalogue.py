"""The published ESM-2 models that the methods use."""

from dataclasses import dataclass
from pathlib import Path

from dislocate.settings import Settings

GRAPH_VERSION = 1
"""Raised whenever the graph's inputs or outputs change, so that `setup` prepares it again."""
PROBE_FILE = "probe.onnx"
"""Beside an int8 graph: one product, which shows whether this processor computes it exactly."""
LONGEST_WINDOW = 1022
"""ESM-2 was trained on crops of this many residues."""


@dataclass(frozen=True)
class Encoder:
    name: str
    layers: int
    width: int
    download_mb: int
    heads: int = 20

    @property
    def repository(self) -> str:
        return f"facebook/esm2_t{self.layers}_{self.name}_UR50D"

    @property
    def read_layers(self) -> tuple[int, ...]:
        """The 1-based layers whose output describes a cysteine."""
        return (self.layers * 2 // 3, self.layers - 1, self.layers)

    @property
    def attention_layers(self) -> range:
        """The layers whose attention is read. The lower half adds no accuracy."""
        return range(self.layers // 2 + 1, self.layers + 1)

    def path(self, settings: Settings) -> Path:
        return settings.cache_dir / "encoders" / f"esm2-{self.name}-v{GRAPH_VERSION}" / "model.onnx"


ENCODERS = {
    encoder.name: encoder
    for encoder in (
        Encoder("8M", layers=6, width=320, download_mb=31),
        Encoder("150M", layers=30, width=640, download_mb=595),
        Encoder("650M", layers=33, width=1280, download_mb=2610),
    )
}
