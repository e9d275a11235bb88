"""Which of a result's bonds an export holds."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field, field_validator

from dislocate.errors import InputError
from dislocate.options import BaseOptions
from dislocate.outputs.names import safe_name
from dislocate.outputs.wording import counted
from dislocate.result import Bond, Prediction, Result


class ExportOptions(BaseOptions):
    """`json` and `jsonl` always hold the whole result, whatever is chosen here."""

    method: str | None = None
    """Whose prediction to export. By default the most accurate method that ran."""
    pattern: int = Field(default=0, ge=0)
    """0 for the best pattern, n for the nth alternative."""
    min_probability: float = Field(default=0, ge=0, le=1)
    """Leave out bonds that are less probable than this."""
    chain: str = "A"
    """The chain id in structure formats."""

    @field_validator("chain")
    @classmethod
    def _check_chain(cls, chain: str) -> str:
        if not (chain.isascii() and chain.isalnum() and len(chain) <= 4):
            raise ValueError("a chain id is one to four letters or digits")
        return chain


@dataclass(frozen=True)
class Selection:
    """One pattern of one method, as the format modules receive it."""

    result: Result
    prediction: Prediction
    """Its `bonds` and `probability` are those of the chosen pattern."""
    bonds: list[Bond]
    """The pattern's bonds that reach the minimum probability."""
    options: ExportOptions

    def numbered(self) -> Iterator[tuple[int, int, Bond]]:
        """Each bond, after its two ends in the user's numbering."""
        for bond in self.bonds:
            yield self.result.number(bond.a), self.result.number(bond.b), bond

    def title(self) -> str:
        """A line for a comment. Scripts get no more of the header than a safe word."""
        parts = [f"method {self.prediction.method}", *self.choices()]
        name = safe_name(self.result.id)
        return f"Disulfide bonds of {name}, predicted by dislocate ({', '.join(parts)})"

    def choices(self) -> list[str]:
        """How the exported bonds differ from the method's answer."""
        parts = [f"alternative pattern {self.options.pattern}"] if self.options.pattern else []
        if left_out := len(self.prediction.bonds) - len(self.bonds):
            minimum = self.options.min_probability
            parts.append(f"{counted(left_out, 'bond')} below probability {minimum:g} left out")
        return parts

    def claim(self, bond: Bond) -> str:
        """What an export says beside a bond, so that a guess is not taken for a fact."""
        if (bond.a, bond.b) in self.result.known.require:
            return "required by the user, not predicted"
        if bond.probability is None:
            return "predicted, without a probability"
        return f"predicted, probability {bond.probability:g}"


def select(result: Result, options: ExportOptions) -> Selection:
    """Apply the options; `InputError` when the result does not have what they ask for."""
    prediction = _prediction(result, options.method)
    if options.pattern > len(prediction.alternatives):
        raise InputError(
            "bad_export",
            f"There is no pattern {options.pattern}: method {prediction.method} gave "
            f"{counted(len(prediction.alternatives), 'alternative')} to its best pattern, 0.",
        )
    if options.pattern:
        pattern = prediction.alternatives[options.pattern - 1]
        prediction = prediction.model_copy(
            update={"bonds": pattern.bonds, "probability": pattern.probability}
        )
    bonds = prediction.bonds
    if options.min_probability:
        required = set(result.known.require)
        if any(b.probability is None and (b.a, b.b) not in required for b in bonds):
            raise InputError(
                "bad_export",
                f"Method {prediction.method} gives its bonds no probability, "
                "so a minimum probability cannot be applied.",
            )
        bonds = [
            b for b in bonds if b.probability is None or b.probability >= options.min_probability
        ]
    return Selection(result, prediction, bonds, options)


def _prediction(result: Result, method: str | None) -> Prediction:
    for prediction in result.predictions:
        if method in (None, "", prediction.method):
            return prediction
    ran = ", ".join(prediction.method for prediction in result.predictions)
    raise InputError("bad_export", f"Method {method!r:.40} did not run. The result has: {ran}.")
