"""The probability of every cysteine pair, as a symmetric map."""

from math import ceil

from dislocate.outputs.diagram import svg
from dislocate.outputs.wording import percent
from dislocate.result import Prediction, Result

SIDE = 720
WIDEST_CELL = 40
LABEL_PITCH = 14


def pair_map(result: Result, prediction: Prediction) -> str:
    """Shade each listed pair by its probability, and outline the pairs of the best pattern."""
    rank = {cysteine.position: index for index, cysteine in enumerate(prediction.cysteines)}
    cell = min(WIDEST_CELL, SIDE / max(1, len(rank)))
    side = cell * len(rank)
    margin = 12 + 6.5 * max((len(str(result.number(position))) for position in rank), default=1)
    root = svg.canvas("pair-map", f"Probability of each pair among {len(rank)} cysteines")
    plot = svg.add(root, "g", transform=f"translate({svg.path(margin, margin)})")
    frame = svg.path("M0 0H", side, "V", side, "H0ZL", side, side)
    svg.add(plot, "path", "tick", d=frame, fill="none", stroke=svg.RULE)

    for position in list(rank)[:: ceil(LABEL_PITCH / cell)]:
        number, middle = str(result.number(position)), (rank[position] + 0.5) * cell + 4
        svg.add(plot, "text", "quiet", number, x=-6, y=middle, text_anchor="end", fill=svg.MUTED)
        svg.add(
            plot, "text", "quiet", number, x=6, y=middle, transform="rotate(-90)", fill=svg.MUTED
        )

    chosen = {(bond.a, bond.b) for bond in prediction.bonds}
    for pair in prediction.pairs:
        probability = pair.probability or 0
        group = svg.add(plot, "g", "pair", data_at=f"{pair.a} {pair.b}")
        name = f"Cys {result.number(pair.a)} – Cys {result.number(pair.b)}"
        svg.add(group, "title", text=f"{name}: {percent(probability)}")
        for column, row in ((rank[pair.a], rank[pair.b]), (rank[pair.b], rank[pair.a])):
            x, y = column * cell, row * cell
            square = svg.add(
                group,
                "rect",
                "cell",
                x=x,
                y=y,
                width=cell,
                height=cell,
                fill=svg.BOND,
                fill_opacity=0.06 + 0.94 * probability,
            )
            if (pair.a, pair.b) in chosen and cell >= 6:
                square.set("stroke", svg.INK)
            if cell >= 30:
                dark = probability > 0.7
                svg.add(
                    group,
                    "text",
                    "inverse" if dark else "number",
                    percent(probability),
                    x=x + cell / 2,
                    y=y + cell / 2 + 4,
                    font_size=10,
                    text_anchor="middle",
                    fill=svg.PAPER if dark else svg.INK,
                )
    return svg.finish(root, margin + side + 4, margin + side + 4)
