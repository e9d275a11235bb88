"""Commands for Amber's tleap, to follow `x = loadpdb ...`."""

from textwrap import wrap

from dislocate.outputs.selection import Selection


def write(selection: Selection) -> str:
    numbers = sorted(number for a, b, _ in selection.numbered() for number in (a, b))
    advice = (
        "Both residues of each bond must be named CYX, without an HG atom, in the PDB file"
        + (f" (residues {', '.join(map(str, numbers))})" if numbers else "")
        + ". Load it as the unit x, then source this file. tleap numbers residues consecutively "
        "across chains, from the number of the file's first residue and ignoring gaps: "
        "shift the numbers below if another chain comes first or residues are missing."
    )
    lines = [f"# {line}" for line in [selection.title(), *wrap(advice, 96)]]
    for a, b, bond in selection.numbered():
        lines += [f"# {selection.claim(bond)}", f"bond x.{a}.SG x.{b}.SG"]
    return "\n".join(lines) + "\n"
