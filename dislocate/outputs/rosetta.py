"""A file for Rosetta's `-in:fix_disulf`, which knows only pose numbers: no chain, and from 1."""

from dislocate.outputs.selection import Selection


def write(selection: Selection) -> str:
    lines = [f"# {selection.title()}"]
    lines.append(
        "# Pose numbers: the sequence's first residue is 1, and no other chain precedes it."
    )
    for a, b, bond in selection.numbered():
        lines += [f"# Cys{a} to Cys{b}: {selection.claim(bond)}", f"{bond.a} {bond.b}"]
    return "\n".join(lines) + "\n"
