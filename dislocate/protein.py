"""A sequence as the reader delivers it."""

from pydantic import BaseModel, ConfigDict


class Annotation(BaseModel):
    """What a pasted database record says of itself. It never influences a prediction."""

    model_config = ConfigDict(frozen=True)

    chains: list[tuple[int, int]] = []
    """First and last position of each mature chain or peptide."""
    bonds: list[tuple[int, int]] = []
    """Annotated intra-chain disulfide bonds."""


class Protein(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    sequence: str
    """Upper-case letters only."""
    description: str = ""
    notes: list[str] = []
    """What the reader removed or noticed."""
    annotation: Annotation | None = None
