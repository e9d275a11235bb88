"""The connectivity diagram as a standalone figure."""

from dislocate.outputs.selection import Selection


def write(selection: Selection) -> str:
    from dislocate.outputs.diagram import diagram

    return diagram(selection.result, selection.prediction, selection.bonds)
