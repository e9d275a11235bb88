"""Where each residue and bond goes.

The axis is elastic: a cysteine always has room for its mark, and the other residues share the
rest. What does not fit one row is wrapped, at the place that cuts the fewest bonds.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from dislocate.result import Bond

LETTER_WIDTH = 9.5
WIDEST_RESIDUE = 38.0
SHORTEST_ROW = 0.6
"""The share of the width that a row fills before it may be cut to spare a bond."""


@dataclass(frozen=True)
class Bridge:
    """The part of a bond that lies in one row."""

    bond: Bond
    left: float
    right: float
    lane: int
    """1 is nearest to the axis."""


@dataclass
class Row:
    first: int
    edges: list[float]
    """The left edge of each residue, then the right edge of the last."""
    bridges: list[Bridge] = field(default_factory=list)

    @property
    def last(self) -> int:
        return self.first + len(self.edges) - 2

    @property
    def width(self) -> float:
        return self.edges[-1]

    def x(self, position: int) -> float:
        """The middle of a residue, or the row's nearer end for one in another row."""
        if position < self.first:
            return 0
        if position > self.last:
            return self.width
        index = position - self.first
        return (self.edges[index] + self.edges[index + 1]) / 2


def letters_fit(residues: str, width: float, slot: float) -> bool:
    """Whether every letter can be written in one row."""
    cysteines = residues.count("C")
    return cysteines * slot + (len(residues) - cysteines) * LETTER_WIDTH <= width


def lay_out(
    residues: str, start: int, bonds: Sequence[Bond], *, width: float, slot: float, letters: bool
) -> list[Row]:
    """Rows for `residues`, which begin at position `start`; `slot` is a cysteine's least width."""
    unit = _residue_width(residues, width, slot, letters)
    edges = [0.0, *accumulate(max(slot, unit) if r == "C" else unit for r in residues)]
    opened = [0] * (len(residues) + 1)
    for bond in bonds:
        opened[bond.a - start + 1] += 1
        opened[bond.b - start + 1] -= 1
    cut_bonds = list(accumulate(opened))

    rows: list[Row] = []
    begin = 0
    while begin < len(residues):
        end = max(begin + 1, bisect_right(edges, edges[begin] + width + 0.01) - 1)
        if end < len(residues):
            earliest = min(end, bisect_right(edges, edges[begin] + width * SHORTEST_ROW))
            end = min(range(end, earliest - 1, -1), key=cut_bonds.__getitem__)
        rows.append(Row(start + begin, [edge - edges[begin] for edge in edges[begin : end + 1]]))
        begin = end

    firsts = [row.first for row in rows]
    touching: list[list[Bond]] = [[] for _ in rows]
    for bond in bonds:
        for index in {bisect_right(firsts, position) - 1 for position in (bond.a, bond.b)}:
            touching[index].append(bond)
    for row, its_bonds in zip(rows, touching, strict=True):
        _stack(row, its_bonds)
    return rows


def _residue_width(residues: str, width: float, slot: float, letters: bool) -> float:
    cysteines = residues.count("C")
    if (even := width / len(residues)) >= slot:
        return min(even, WIDEST_RESIDUE)
    filling = (width - cysteines * slot) / max(1, len(residues) - cysteines)
    if letters:
        return max(filling, LETTER_WIDTH)
    # The longer the protein, the tighter its rows, so that titin takes tens and not hundreds.
    return max(filling, min(1.2, max(0.25, 2 * width / len(residues))))


def _stack(row: Row, bonds: list[Bond]) -> None:
    """Put each bond above those that it encloses. A row holds few, however long the protein."""
    for bond in sorted(bonds, key=lambda bond: (row.x(bond.b) - row.x(bond.a), bond.a)):
        left, right = row.x(bond.a), row.x(bond.b)
        overlapped = [b for b in row.bridges if b.left <= right and left <= b.right]
        lane = 1 + max(
            (b.lane for b in overlapped if left <= b.left <= b.right <= right), default=0
        )
        taken = {bridge.lane for bridge in overlapped}
        while lane in taken:
            lane += 1
        row.bridges.append(Bridge(bond, left, right, lane))
