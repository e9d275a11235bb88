"""ProForma 2.0, with each bond as a cystine cross-link."""

from dislocate.outputs.selection import Selection


def write(selection: Selection) -> str:
    residues = list(selection.result.sequence)
    for label, bond in enumerate(selection.bonds, 1):
        residues[bond.a - 1] += f"[MOD:00034#XL{label}]"
        residues[bond.b - 1] += f"[#XL{label}]"
    return "".join(residues) + "\n"
