"""Bonds drawn in plain characters over the wrapped sequence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dislocate.result import Bond, Result

ROW = 70


def bridges(result: Result, bonds: Sequence[Bond]) -> Iterator[str]:
    """Yield the lines of the drawing.

    A bond that leaves its row runs to the margin and carries its serial number there. It is drawn
    only in the two rows where it ends, so the drawing grows with the bonds, not with their spans.
    """
    first, last = result.region or (1, len(result.sequence))
    spans: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for serial, bond in enumerate(bonds, 1):
        (row_a, a), (row_b, b) = divmod(bond.a - first, ROW), divmod(bond.b - first, ROW)
        if row_a == row_b:
            spans[row_a].append((a, b, serial))
        else:
            spans[row_a].append((a, ROW, serial))
            spans[row_b].append((-1, b, serial))
    margin = 2 + max(len(str(n)) for n in (result.number(first), result.number(last), len(bonds)))
    for row, start in enumerate(range(first, last + 1, ROW)):
        yield from _drawn(spans[row], margin)
        residues = result.sequence[start - 1 : min(start - 1 + ROW, last)]
        yield f"{result.number(start):>{margin}}  {residues}"


def _drawn(spans: list[tuple[int, int, int]], margin: int) -> Iterator[str]:
    lanes: list[list[tuple[int, int, int]]] = []
    for span in sorted(spans, key=lambda span: span[1] - span[0]):
        crossed = [
            height
            for height, lane in enumerate(lanes, 1)
            if any(span[0] <= right and left <= span[1] for left, right, _ in lane)
        ]
        height = max(crossed, default=0)
        if height == len(lanes):
            lanes.append([])
        lanes[height].append(span)
    posts: list[int] = []
    for lane in reversed(lanes):
        cells, before, after = [" "] * ROW, "", ""
        for left, right, serial in lane:
            start, stop = max(left, 0), min(right, ROW)
            cells[start:stop] = "-" * (stop - start)
            before = f"{serial} -" if left < 0 else before
            after = f"- {serial}" if right == ROW else after
        for column in posts:
            cells[column] = "|"
        for column in (end for span in lane for end in span[:2] if 0 <= end < ROW):
            cells[column] = "+"
            posts.append(column)
        yield f"{before:>{margin + 2}}{''.join(cells)}{after}".rstrip()
