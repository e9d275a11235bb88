"""A pattern at the size of a table cell: cysteines evenly spaced, without their numbers."""

from dislocate.outputs import wording
from dislocate.outputs.diagram import svg
from dislocate.result import Prediction

WIDTH = 96
HEIGHT = 30
MOST_CYSTEINES = 40


def sketch(prediction: Prediction) -> str:
    """Empty when there is no cysteine, or too many to tell apart."""
    count = len(prediction.cysteines)
    if not 0 < count <= MOST_CYSTEINES:
        return ""
    step, axis = min(12, WIDTH / count), HEIGHT - 4
    x = {each.position: (rank + 0.5) * step for rank, each in enumerate(prediction.cysteines)}
    root = svg.canvas("sketch", wording.connectivity(prediction) or wording.NO_BOND)
    for bond in prediction.bonds:
        reach = (x[bond.b] - x[bond.a]) / 2
        height = (axis - 2) * (2 * reach / WIDTH) ** 0.5
        course = svg.path("M", x[bond.a], axis, "A", reach, height, 0, 0, 1, x[bond.b], axis)
        kind = "doubtful" if wording.level(bond.probability) == "low" else "likely"
        svg.add(root, "path", kind, d=course, fill="none", stroke=svg.BOND, stroke_width=1.3)
    for each in prediction.cysteines:
        fill = svg.SULFUR if each.bonded else "none"
        radius = min(2.8, step / 2)
        svg.add(root, "circle", cx=x[each.position], cy=axis, r=radius, fill=fill, stroke="#9a7200")
    return svg.finish(root, WIDTH, HEIGHT)
