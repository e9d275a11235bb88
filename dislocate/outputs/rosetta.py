"""A file for Rosetta's `-in:fix_disulf`."""

from dislocate.outputs.selection import Selection


def write(selection: Selection) -> str:
    return "".join(f"{a} {b}\n" for a, b, _ in selection.numbered())
