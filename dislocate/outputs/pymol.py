"""A PyMOL script that draws the bonds on a loaded structure."""

from dislocate.outputs.selection import Selection


def write(selection: Selection) -> str:
    def sulfur(number: int) -> str:
        # A bare minus sign would make the number a range.
        residue = str(number).replace("-", "\\-")
        return f"chain {selection.options.chain} and resi {residue} and name SG"

    lines = [f"# {selection.title()}"]
    for a, b, bond in selection.numbered():
        lines += [f"# {selection.claim(bond)}", f"bond {sulfur(a)}, {sulfur(b)}"]
    return "\n".join(lines) + "\n"
