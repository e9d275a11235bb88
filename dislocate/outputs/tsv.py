"""A table with one row for each cysteine."""

import re
from collections.abc import Iterable, Iterator

from dislocate.outputs.names import printable
from dislocate.outputs.selection import Selection
from dislocate.outputs.wording import roman
from dislocate.result import Refusal

COLUMNS = (
    *("id", "method", "position", "numeral", "bonded", "partner"),
    *("bond_probability", "bonded_probability", "metal_probability"),
)
_FORMULA = re.compile(r"\s*[=+@-]")


def row(*cells: str | float | None) -> str:
    """One line of a table, in which no text is a formula to a spreadsheet."""
    return "\t".join(map(_cell, cells)) + "\n"


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = printable(value)
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def write(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    yield row(*COLUMNS)
    for record in records:
        if isinstance(record, Selection):
            yield "".join(_rows(record))


def _rows(selection: Selection) -> Iterator[str]:
    result, prediction = selection.result, selection.prediction
    bonds = {end: bond for bond in selection.bonds for end in (bond.a, bond.b)}
    for count, cysteine in enumerate(prediction.cysteines, 1):
        bond = bonds.get(cysteine.position)
        yield row(
            result.id,
            prediction.method,
            result.number(cysteine.position),
            roman(count),
            "true" if bond else "false",
            result.number(bond.a + bond.b - cysteine.position) if bond else None,
            bond.probability if bond else None,
            cysteine.probability,
            cysteine.metal_probability,
        )
