"""How a prediction is put into words, on pages and in exports alike.

`bonds` is the pattern to describe, such as an alternative; None means the prediction's own.
"""

import re
from collections.abc import Sequence
from typing import Literal

from dislocate.result import Bond, Cysteine, Prediction, Result

Confidence = Literal["high", "medium", "low", "unknown"]

HIGH = 0.8
MEDIUM = 0.5
METAL = 0.5
NO_BOND = "no intra-chain bond"

_NUMERALS = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L")),
    *((40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)


def roman(number: int) -> str:
    numeral = ""
    for value, letters in _NUMERALS:
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def percent(probability: float) -> str:
    """A probability in whole percent, never rounded to a certainty."""
    if 0.99 < probability < 1:
        return ">99%"
    return "<1%" if 0 < probability < 0.01 else f"{probability:.0%}"


def level(probability: float | None) -> Confidence:
    """The word for a calibrated probability, of one bond or of a whole pattern."""
    if probability is None:
        return "unknown"
    return "high" if probability >= HIGH else "medium" if probability >= MEDIUM else "low"


def confidence(prediction: Prediction) -> Confidence:
    """How likely it is that the whole pattern is right."""
    return "high" if len(prediction.cysteines) < 2 else level(prediction.probability)


def framework(result: Result) -> str:
    """The region's cysteines as the toxin literature writes them: `C-C-CC-C-C`."""
    first, last = result.region or (1, len(result.sequence))
    return "-".join(re.findall("C+", result.sequence[first - 1 : last]))


def numerals(prediction: Prediction) -> dict[int, str]:
    """Each cysteine's Roman numeral, counted within the region, by position."""
    return {c.position: roman(count) for count, c in enumerate(prediction.cysteines, 1)}


def connectivity(prediction: Prediction, bonds: Sequence[Bond] | None = None) -> str:
    """The pattern in Roman numerals: `I-IV, II-V, III-VI`."""
    numeral = numerals(prediction)
    pattern = prediction.bonds if bonds is None else bonds
    return ", ".join(f"{numeral[bond.a]}-{numeral[bond.b]}" for bond in pattern)


def unpaired(prediction: Prediction, bonds: Sequence[Bond] | None = None) -> list[Cysteine]:
    pattern = prediction.bonds if bonds is None else bonds
    paired = {position for bond in pattern for position in (bond.a, bond.b)}
    return [cysteine for cysteine in prediction.cysteines if cysteine.position not in paired]


def binds_metal(cysteine: Cysteine) -> bool:
    return (cysteine.metal_probability or 0) >= METAL


def headline(result: Result, prediction: Prediction | None = None) -> str:
    """The verdict without its confidence: `4 disulfide bonds predicted among 8 cysteines`."""
    prediction = prediction or result.predictions[0]
    cysteines, bonds = len(prediction.cysteines), len(prediction.bonds)
    where = ""
    if result.region:
        where = " in residues {}-{}".format(*map(result.number, result.region))
    if cysteines < 2:
        found = "one cysteine" if cysteines else "no cysteine"
        return f"No intra-chain disulfide bond: there is {found}{where}"
    found = counted(bonds, "disulfide bond") if bonds else "No intra-chain disulfide bond"
    return f"{found} predicted among {counted(cysteines, 'cysteine')}{where}"


def verdict(result: Result, prediction: Prediction | None = None) -> str:
    """The one line that a result starts with."""
    prediction = prediction or result.predictions[0]
    line = headline(result, prediction)
    if len(prediction.cysteines) < 2:
        return f"{line}."
    if prediction.probability is None:
        return f"{line}; this method gives no confidence for the whole pattern."
    word = confidence(prediction)
    line += f", with {word} confidence ({percent(prediction.probability)} for the whole pattern"
    # With many bonds the whole pattern is seldom certain, though most of its bonds may be.
    sure = sum(level(bond.probability) == "high" for bond in prediction.bonds)
    if sure and word != "high":
        line += f"; {sure} of {len(prediction.bonds)} bonds at {percent(HIGH)} or more"
    return f"{line})."
