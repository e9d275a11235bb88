"""How a bond and a cysteine look, in the diagram and in its legend."""

from typing import Literal
from xml.etree.ElementTree import Element

from dislocate.outputs import wording
from dislocate.outputs.diagram import svg

State = Literal["bonded", "unpaired", "metal", "interchain"]
Strength = Literal["likely", "doubtful", "unrated", "disputed", "fixed"]

LEGEND: dict[State | Strength, str] = {
    "likely": "bond (thicker: more probable)",
    "doubtful": f"bond under {wording.percent(wording.MEDIUM)}",
    "unrated": "bond",
    "disputed": "bond that differs",
    "fixed": "bond fixed in advance",
    "bonded": "bonded cysteine",
    "unpaired": wording.NO_BOND,
    "metal": "likely binds a metal",
    "interchain": "given as bonded to another chain",
}
STRENGTH_COLOURS = {
    "likely": svg.BOND,
    "doubtful": svg.DOUBT,
    "unrated": svg.BOND,
    "disputed": svg.DOUBT,
    "fixed": svg.FIXED,
}


def draw_line(parent: Element, course: str, strength: Strength, probability: float | None) -> None:
    thickness = 2.2 if probability is None else 1.1 + 2.3 * probability**2
    line = svg.add(
        parent,
        "path",
        "line",
        d=course,
        fill="none",
        stroke=STRENGTH_COLOURS[strength],
        stroke_width=thickness,
    )
    if strength == "doubtful":
        line.set("stroke-dasharray", "5 3")


def draw_mark(parent: Element, x: float, y: float, radius: float, state: State) -> None:
    """Each state has a shape or an outline of its own, so that a grey print keeps them apart."""
    if state in ("bonded", "unpaired"):
        mark = svg.add(parent, "circle", "mark", cx=x, cy=y, r=radius)
    elif state == "metal":
        reach = radius * 1.2
        corners = (x - reach, y, x, y - reach, x + reach, y, x, y + reach)
        mark = svg.add(parent, "polygon", "mark", points=svg.path(*corners))
    else:
        side = radius * 1.8
        mark = svg.add(
            parent, "rect", "mark", x=x - side / 2, y=y - side / 2, width=side, height=side
        )
    mark.set("fill", {"bonded": svg.SULFUR, "metal": svg.METAL}.get(state, svg.PAPER))
    mark.set("stroke", "#9a7200" if state == "bonded" else svg.MUTED)


def draw_legend(
    root: Element, used: dict[State | Strength, str], left: float, top: float, width: float
) -> float:
    """Explain the marks in `used`, wrapping at `width`; return the y below the last line."""
    x, y = left, top + 8
    for kind in LEGEND:
        if kind not in used:
            continue
        needed = 28 + 5.9 * len(used[kind])
        if x > left and x + needed > left + width:
            x, y = left, y + 19
        entry = svg.add(root, "g", f"key {kind}")
        match kind:
            case "likely" | "doubtful" | "unrated" | "disputed" | "fixed":
                draw_line(entry, svg.path("M", x, y, "h", 21), kind, None)
                indent = 27
            case _:
                draw_mark(entry, x + 6, y, 5.5, kind)
                indent = 18
        svg.add(entry, "text", "quiet", used[kind], x=x + indent, y=y + 4, fill=svg.MUTED)
        x += needed + indent - 8
    return y + 10
