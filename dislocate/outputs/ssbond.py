"""SSBOND records of the PDB format, version 3.3."""

from textwrap import wrap

from dislocate.outputs.selection import Selection

_REMARK_WIDTH = 68


def write(selection: Selection) -> str:
    chain = selection.options.chain
    remarks, records = wrap(selection.title(), _REMARK_WIDTH), []
    for index, (a, b, bond) in enumerate(selection.numbered()):
        serial = index % 999 + 1  # The field has three columns.
        remarks.append(f"Cys {a} - Cys {b}: {selection.claim(bond)}")
        records.append(f"SSBOND {serial:>3} CYS {chain} {a:>4}    CYS {chain} {b:>4}")
    lines = [f"REMARK  99 {remark}" for remark in remarks] + records
    return "".join(f"{line:<80}\n" for line in lines)
