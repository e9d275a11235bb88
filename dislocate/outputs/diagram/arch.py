"""The curve of a bond within one row: two quarter ellipses joined by a level top."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from dislocate.outputs.diagram import svg
from dislocate.outputs.diagram.layout import Bridge, Row
from dislocate.result import Bond

_PLACES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0, 1)
"""Where along the top a label is tried, the middle first."""


@dataclass(frozen=True)
class Arch:
    bond: Bond
    left: float
    right: float
    height: float
    starts: bool
    """Whether the bond's first cysteine is in this row; if not, the top runs in from the margin."""
    ends: bool

    @classmethod
    def of(cls, row: Row, bridge: Bridge, height: float) -> "Arch":
        bond = bridge.bond
        return cls(bond, bridge.left, bridge.right, height, bond.a >= row.first, bond.b <= row.last)

    @property
    def bend(self) -> float:
        """The width of a leg."""
        return min((self.right - self.left) / (self.starts + self.ends), self.height * 1.1)

    def course(self) -> str:
        left, right, height, bend = self.left, self.right, self.height, self.bend
        quarter = ("A", bend, height, 0, 0, 1)
        rise = (
            ("M", left, 0, *quarter, left + bend, -height) if self.starts else ("M", left, -height)
        )
        fall = ("H", right - bend, *quarter, right, 0) if self.ends else ("H", right)
        return svg.path(*rise, *fall)

    def clear_place(self, width: float, neighbours: Sequence["Arch"]) -> float | None:
        """The middle of a label above the top that no taller arch's leg runs through."""
        low, high = self.height + 3, self.height + 13
        legs = [
            leg for other in neighbours if other.height > high for leg in other._legs(low, high)
        ]
        slack = min(self.bend * 0.7, (self.right - self.left) / 2)
        first, last = self.left + slack, self.right - slack
        for share in _PLACES:
            x = first + share * (last - first)
            if all(right < x - width / 2 or left > x + width / 2 for left, right in legs):
                return x
        return None

    def _legs(self, low: float, high: float) -> list[tuple[float, float]]:
        """The x range of each leg between two heights."""
        near, far = (self.bend * (1 - sqrt(1 - (y / self.height) ** 2)) for y in (low, high))
        rising = [(self.left + near, self.left + far)] if self.starts else []
        falling = [(self.right - far, self.right - near)] if self.ends else []
        return rising + falling
