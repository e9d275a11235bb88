"""The connectivity diagram: bonds as bridges over the sequence, in wrapped rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from textwrap import shorten
from xml.etree.ElementTree import Element

from dislocate.outputs import wording
from dislocate.outputs.diagram import svg
from dislocate.outputs.diagram.arch import Arch
from dislocate.outputs.diagram.layout import Row, lay_out, letters_fit
from dislocate.outputs.diagram.marks import (
    LEGEND,
    STRENGTH_COLOURS,
    State,
    Strength,
    draw_legend,
    draw_line,
    draw_mark,
)
from dislocate.result import Bond, Prediction, Result

DIGIT = 6.8
"""The width of a digit at the diagram's font size."""
CROWD = 10
"""With more bonds than this, those of high confidence go without a label."""
LABEL = 28
"""The width of a probability."""


def diagram(
    result: Result,
    prediction: Prediction | None = None,
    bonds: Sequence[Bond] | None = None,
    *,
    width: int = 960,
    letters: bool | None = None,
    standalone: bool = True,
    legend: bool = True,
    disputed: Collection[tuple[int, int]] = (),
    caption: str | None = None,
) -> str:
    """Draw `bonds`, by default the best pattern of the first prediction, over the result's region.

    `letters` writes out every residue, which by default happens when they fit one row. A
    `standalone` picture has a background and a heading; `caption` says where its bonds come from.
    `disputed` names the bonds to set apart, such as those that another method lacks.
    """
    prediction = prediction or result.predictions[0]
    bonds = prediction.bonds if bonds is None else bonds
    first, last = result.region or (1, len(result.sequence))
    residues = result.sequence[first - 1 : last]
    digits = max(len(str(result.number(position))) for position in (first, last))
    margin = 14 + DIGIT * max(digits, 2)
    # Numbers alternate between two lines, so a cysteine needs half a number's width.
    slot, room = max(17, (DIGIT * digits + 5) / 2), width - 2 * margin
    if letters is None:
        letters = letters_fit(residues, room, slot)
    rows = lay_out(residues, first, bonds, width=room, slot=slot, letters=letters)

    caption = caption or _caption(result, prediction, bonds)
    root = svg.canvas("diagram", f"{result.id[:200]}: {caption}")
    y = 6.0
    if standalone:
        svg.add(root, "rect", width="100%", height="100%", fill=svg.PAPER)
        name = result.id if len(result.id) <= width // 11 else result.id[: width // 11] + "…"
        svg.add(
            root, "text", "", name, x=margin, y=26, font_size=15, font_weight="bold", fill=svg.INK
        )
        svg.add(root, "text", "", shorten(caption, width // 6), x=margin, y=44, fill=svg.MUTED)
        y = 54
    painter = _Painter(
        result,
        _states(result, prediction, bonds),
        set(result.known.require),
        set(disputed),
        letters,
        wrapped=len(rows) > 1,
        crowded=len(bonds) > CROWD,
    )
    for row in rows:
        left = margin if len(rows) > 1 else (width - row.width) / 2
        y = painter.draw_row(root, row, left, y)

    if not legend:
        return svg.finish(root, width, y)
    kinds: list[State | Strength] = [*painter.states.values(), *map(painter.strength, bonds)]
    used = {kind: LEGEND[kind] for kind in kinds}
    if painter.crowded and "likely" in used:
        used["likely"] = f"bond (no label: {wording.percent(wording.HIGH)} or more)"
    if "unpaired" in used and list(bonds) != prediction.bonds:
        used["unpaired"] = "no intra-chain bond in this pattern"
    return svg.finish(root, width, draw_legend(root, used, margin, y, room) + 8)


def _caption(result: Result, prediction: Prediction, bonds: Sequence[Bond]) -> str:
    count = wording.counted(len(bonds), "disulfide bond") if bonds else "No disulfide bond"
    where = ""
    if result.region:
        where = f" in residues {result.number(result.region[0])}–{result.number(result.region[1])}"
    return f"{count}{where}, predicted by {prediction.method}"


def _states(result: Result, prediction: Prediction, bonds: Sequence[Bond]) -> dict[int, State]:
    states: dict[int, State] = {
        cysteine.position: "metal" if wording.binds_metal(cysteine) else "unpaired"
        for cysteine in prediction.cysteines
    }
    for position in result.known.interchain:
        states[position] = "interchain"
    for bond in bonds:
        states[bond.a] = states[bond.b] = "bonded"
    return states


@dataclass(frozen=True)
class _Painter:
    """Draws rows. `data-at` holds the positions by which a page links its parts."""

    result: Result
    states: dict[int, State]
    fixed: set[tuple[int, int]]
    disputed: set[tuple[int, int]]
    letters: bool
    wrapped: bool
    crowded: bool

    def strength(self, bond: Bond) -> Strength:
        if (bond.a, bond.b) in self.fixed:
            return "fixed"
        if (bond.a, bond.b) in self.disputed:
            return "disputed"
        if bond.probability is None:
            return "unrated"
        return "doubtful" if wording.level(bond.probability) == "low" else "likely"

    def draw_row(self, root: Element, row: Row, left: float, top: float) -> float:
        """Draw a row below `top`, about an axis at its own y = 0; return the y below it."""
        lanes = max((bridge.lane for bridge in row.bridges), default=0)
        pitch = 18 if self.wrapped or lanes > 6 else 24
        roomy = row.width / (row.last - row.first + 1) >= 28 and not self.wrapped
        radius = 12 if roomy else 7.5
        axis = top + radius + (lanes * pitch + 14 if lanes else 4)
        group = svg.add(
            root, "g", "row", transform=f"translate({svg.path(left, axis)})", text_anchor="middle"
        )
        self._draw_axis(group, row, radius)
        arches = [Arch.of(row, bridge, radius + 2 + bridge.lane * pitch) for bridge in row.bridges]
        for arch in sorted(arches, key=lambda arch: -arch.height):
            self._draw_bond(group, arch, arches)
        return axis + radius + self._draw_cysteines(group, row, radius) + 14

    def _draw_axis(self, group: Element, row: Row, radius: float) -> None:
        if self.letters:
            others = [p for p in range(row.first, row.last + 1) if p not in self.states]
            for position in others:
                svg.add(
                    group,
                    "text",
                    "quiet",
                    self.result.sequence[position - 1],
                    x=row.x(position),
                    y=radius / 2,
                    font_size=radius + 4,
                    fill=svg.MUTED,
                )
        else:
            svg.add(
                group, "rect", "chain", y=-2.5, width=row.width, height=5, rx=2.5, fill=svg.RULE
            )
        for position, x, anchor in ((row.first, -6, "end"), (row.last, row.width + 6, "start")):
            number = str(self.result.number(position))
            svg.add(group, "text", "quiet", number, x=x, y=4, text_anchor=anchor, fill=svg.MUTED)

    def _draw_bond(self, group: Element, arch: Arch, neighbours: list[Arch]) -> None:
        bond, number = arch.bond, self.result.number
        strength = self.strength(bond)
        label = "" if bond.probability is None else wording.percent(bond.probability)
        label = "fixed" if strength == "fixed" else label
        name = f"Cys {number(bond.a)} – Cys {number(bond.b)}"
        drawn = svg.add(group, "g", f"bond {strength}", data_at=f"{bond.a} {bond.b}")
        svg.add(drawn, "title", text=f"{name}: {label}" if label else name)
        svg.add(drawn, "path", "reach", d=arch.course(), fill="none")
        draw_line(drawn, arch.course(), strength, bond.probability)

        write = partial(svg.add, drawn, "text", "label", fill=STRENGTH_COLOURS[strength])
        # A bond that leaves the row ends at its partner's number.
        if not arch.ends:
            write(str(number(bond.b)), x=arch.right + 6, y=4 - arch.height, text_anchor="start")
        if not arch.starts:
            write(str(number(bond.a)), x=-6, y=4 - arch.height, text_anchor="end")
        # Among many bonds, the ones to notice are the uncertain ones.
        if not label or (
            self.crowded and label != "fixed" and wording.level(bond.probability) == "high"
        ):
            return
        x = arch.clear_place(LABEL, neighbours)
        if x is None:
            x = (arch.left + arch.right) / 2
            box = {"x": x - LABEL / 2, "y": -arch.height - 13, "width": LABEL, "height": 11}
            svg.add(drawn, "rect", "backing", "", fill=svg.PAPER, fill_opacity=0.85, rx=3, **box)
        write(label, x=x, y=-arch.height - 4, font_size=10)

    def _draw_cysteines(self, group: Element, row: Row, radius: float) -> float:
        """Return the height that their numbers take."""
        line_ends, depth = [-1e9, -1e9], 0.0
        for position in range(row.first, row.last + 1):
            if (state := self.states.get(position)) is None:
                continue
            x, number = row.x(position), str(self.result.number(position))
            half = DIGIT * len(number) / 2 + 2
            line = 0 if x - half >= line_ends[0] else 1
            line_ends[line] = x + half
            depth = max(depth, 14 + 12 * line)
            drawn = svg.add(group, "g", f"cysteine {state}", data_at=str(position))
            svg.add(drawn, "title", text=f"Cys {number}: {LEGEND[state]}")
            if line:
                svg.add(drawn, "path", "tick", d=svg.path("M", x, radius, "v", 4), stroke=svg.RULE)
            draw_mark(drawn, x, 0, radius, state)
            svg.add(
                drawn,
                "text",
                "letter",
                "C",
                x=x,
                y=(radius + 3) * 0.36,
                font_size=radius + 3,
                font_weight="bold",
                fill=svg.INK,
            )
            svg.add(drawn, "text", "number", number, x=x, y=radius + 14 + 12 * line, fill=svg.INK)
        return depth
