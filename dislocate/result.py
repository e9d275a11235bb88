"""The stored result. Every output is a pure function of it.

Positions are 1-based on `Result.sequence`; `Result.number` gives the user's numbering.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from dislocate.errors import DislocateError
from dislocate.options import Compartment, Kingdom
from dislocate.protein import Annotation


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Cysteine(_Record):
    position: int
    bonded: bool
    """Whether the predicted pattern bonds it within this sequence."""
    probability: float | None = None
    """That it is bonded within this sequence."""
    metal_probability: float | None = None
    """That it binds a metal, given that it has no intra-chain bond. Null when bonded."""


class Bond(_Record):
    a: int
    b: int
    probability: float | None = None
    score: float | None = None
    """The method's raw score, not calibrated."""


class Pattern(_Record):
    bonds: list[Bond]
    probability: float | None = None


class Template(_Record):
    """The training chain whose connectivity `nearest` copied."""

    id: str
    distance: float


class Prediction(_Record):
    method: str
    cysteines: list[Cysteine]
    """Every cysteine of the region."""
    bonds: list[Bond]
    probability: float | None = None
    """That the whole pattern is right."""
    alternatives: list[Pattern] = []
    """The next most probable patterns, best first."""
    pairs: list[Bond] = []
    """Every pair with a probability of 0.01 or more, in the pattern or not."""
    template: Template | None = None
    notes: list[str] = []


class Localization(_Record):
    compartment: Compartment
    supplied: bool = False
    """Given by the user, not predicted."""


class Known(_Record):
    """What the user fixed in advance, as sequence positions."""

    require: list[tuple[int, int]] = []
    forbid: list[tuple[int, int]] = []
    bonded: list[int] = []
    unbonded: list[int] = []
    interchain: list[int] = []
    state_known: bool = False


class Result(_Record):
    schema_version: Literal[1] = 1
    id: str
    description: str = ""
    sequence: str
    kingdom: Kingdom = "animal"
    first_residue: int = 1
    region: tuple[int, int] | None = None
    known: Known = Known()
    annotation: Annotation | None = None
    notes: list[str] = []
    localization: Localization | None = None
    predictions: list[Prediction]
    """From the most accurate method to the least."""
    versions: dict[str, str] = {}
    """Of the program, each method's model, and the profile database."""

    def number(self, position: int) -> int:
        """The residue number that the user sees for a position."""
        return position + self.first_residue - 1

    def _repr_svg_(self) -> str:
        from dislocate.outputs.diagram import diagram

        return diagram(self)


class Fault(_Record):
    code: str
    message: str


class Refusal(_Record):
    """Stands in the place of a record that could not be predicted."""

    id: str
    error: Fault

    @classmethod
    def of(cls, record_id: str, error: DislocateError) -> "Refusal":
        return cls(id=record_id, error=Fault(code=error.code, message=error.message))
