"""Cells and tables in Markdown."""

from collections.abc import Iterable, Sequence
from math import isnan

from training.evaluation.metrics import Scores

ABSENT = "–"


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([f"{cell:,}" if isinstance(cell, int) else cell for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def label(method: str) -> str:
    return "DISULFIND" if method == "disulfind" else f"`{method}`"


def number(value: float, style: str = ".1f") -> str:
    return ABSENT if isnan(value) else format(value, style).replace("-", "−")


def ranged(value: float, interval: tuple[float, float], style: str = ".1f") -> str:
    if isnan(value):
        return ABSENT
    low, high = (number(bound, style) for bound in interval)
    return f"{number(value, style)} [{low}, {high}]"


def estimate(scores: Scores, index: str) -> str:
    return ranged(scores[index], scores.interval(index))


def slashed(scores: Scores, indices: Sequence[str], published: str = "") -> str:
    """Whole percentages, as the papers print them, then the published ones in parentheses."""
    if not scores.total.proteins:
        ours = ABSENT
    else:
        ours = " / ".join(number(scores[index], ".0f") for index in indices)
    return f"{ours} ({' / '.join(published.split())})" if published else ours
