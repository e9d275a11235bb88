"""A table with one row for each record, refused or not."""

from collections.abc import Iterable, Iterator

from dislocate.outputs import wording
from dislocate.outputs.selection import Selection
from dislocate.outputs.tsv import row
from dislocate.result import Refusal

COLUMNS = (
    *("id", "length", "method", "cysteines", "bonds", "framework", "connectivity", "pairs"),
    *("confidence", "probability", "unpaired", "compartment", "notes", "error"),
)


def write(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    yield row(*COLUMNS)
    for record in records:
        if isinstance(record, Refusal):
            yield row(record.id, *[None] * (len(COLUMNS) - 2), record.error.message)
        else:
            yield _row(record)


def _row(selection: Selection) -> str:
    result, prediction, bonds = selection.result, selection.prediction, selection.bonds
    # The letter C keeps a spreadsheet from reading 3-12 as a date.
    return row(
        result.id,
        len(result.sequence),
        prediction.method,
        len(prediction.cysteines),
        len(bonds),
        wording.framework(result),
        wording.connectivity(prediction, bonds),
        ", ".join(f"C{a}-C{b}" for a, b, _ in selection.numbered()),
        wording.confidence(prediction),
        prediction.probability,
        ", ".join(f"C{result.number(c.position)}" for c in wording.unpaired(prediction, bonds)),
        result.localization.compartment if result.localization else None,
        " ".join(result.notes + prediction.notes),
        None,
    )
