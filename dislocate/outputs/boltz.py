"""An input file for Boltz, with a covalent constraint for each bond."""

from dislocate.outputs.selection import Selection


def write(selection: Selection) -> str:
    result, chain = selection.result, selection.options.chain
    if len(chain) > 1 or chain in "0123456789YyNn":
        chain = f'"{chain}"'  # YAML would read these as numbers or truth values.
    lines = [f"# {selection.title()}"]
    if result.first_residue != 1:
        lines.append(f"# Boltz counts from 1: its residue 1 is residue {result.first_residue}.")
    lines += ["version: 1", "sequences:", "  - protein:", f"      id: {chain}"]
    lines.append(f'      sequence: "{result.sequence}"')
    if selection.bonds:
        lines.append("constraints:")
    for bond in selection.bonds:
        atoms = f"atom1: [{chain}, {bond.a}, SG], atom2: [{chain}, {bond.b}, SG]"
        lines.append(f"  - bond: {{{atoms}}}  # {selection.claim(bond)}")
    return "\n".join(lines) + "\n"
