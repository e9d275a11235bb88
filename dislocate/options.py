"""What the user chooses and already knows: the same fields in every interface."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from dislocate.errors import InputError

Kingdom = Literal["animal", "fungi", "plant", "other"]
Compartment = Literal["secretory", "cytoplasm", "nucleus", "mitochondrion", "chloroplast"]
MethodChoice = Literal["esm", "esm-fast", "dislocate", "nearest", "all"]
NearestMode = Literal["combined", "kernel", "grhcrf"]

_NUMBER = r"(?:C|Cys)?(-?[0-9]{1,9})"
_DASH = r"\s*(?:-|–|—|\.\.|:)\s*"


def _number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (match := re.fullmatch(_NUMBER, value.strip(), re.IGNORECASE)):
        raise ValueError(f"{value[:40]!r} is not a residue number")
    return int(match[1])


def _pair(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (match := re.fullmatch(_NUMBER + _DASH + _NUMBER, value.strip(), re.IGNORECASE)):
        raise ValueError(f"{value[:40]!r} is not two residue numbers, such as 6-127")
    return int(match[1]), int(match[2])


def _items(value: Any) -> Any:
    """Split typed lists, such as "6-127, 30-115", whether given whole or as list items."""
    if not isinstance(value, str | list | tuple):
        return value
    items: list[Any] = []
    for item in [value] if isinstance(value, str) else value:
        if isinstance(item, str):
            joined = re.sub(r"(?<=[0-9]) ([-–—]) ", r"\1", " ".join(item.split()))
            items += re.findall(r"[^\s,;]+", joined)
        else:
            items.append(item)
    return items


Number = Annotated[int, Field(gt=-(10**9), lt=10**9), BeforeValidator(_number)]
Pair = Annotated[tuple[Number, Number], BeforeValidator(_pair)]
Numbers = Annotated[list[Number], BeforeValidator(_items), Field(max_length=50_000)]
Pairs = Annotated[list[Pair], BeforeValidator(_items), Field(max_length=50_000)]


class BaseOptions(BaseModel):
    """Values that a user typed."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @classmethod
    def parse(cls, **fields: Any) -> Self:
        """Build options from typed values, raising `InputError` with the cause."""
        try:
            return cls(**fields)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            raise InputError("bad_option", f"Option {fault['loc'][0]}: {cause}.") from None


class Options(BaseOptions):
    """Residue numbers here are the user's own: they count from `first_residue`."""

    methods: Annotated[list[MethodChoice], BeforeValidator(_items)] = []
    """The methods to run. Empty means the interface's default."""
    kingdom: Kingdom = "animal"
    """Chooses the localization model; `other` skips it."""
    region: Pair | None = None
    """First and last residue of the stretch to predict on."""
    first_residue: Number = 1
    """The number of the sequence's first residue."""
    require: Pairs = []
    """Bonds that must be present."""
    forbid: Pairs = []
    """Bonds that must be absent."""
    bonded: Numbers = []
    """Cysteines known to be bonded within the chain."""
    unbonded: Numbers = []
    """Cysteines known to be unbonded."""
    interchain: Numbers = []
    """Cysteines taken by another chain."""
    state_known: bool = False
    """`bonded` and `require` name every bonded cysteine, so only the pairing is predicted."""
    localization: Compartment | None = None
    """The compartment, if known, instead of having it predicted."""
    nearest_mode: NearestMode = "combined"
    """What gives `nearest` its bonding state: the chain kernel, the GRHCRF, or both."""
    allow_nucleotides: bool = False
    """Read a sequence as protein even though it looks like DNA or RNA."""
