"""What the form says of its content while the user types, by the reader that a job uses."""

from pydantic import BaseModel

from app.settings import ServerSettings
from dislocate.errors import InputError
from dislocate.options import Options
from dislocate.outputs.wording import counted
from dislocate.query import build_query
from dislocate.reading import read
from dislocate.result import Refusal

CHECKED_BYTES = 200_000
"""Larger input is read only once, when it is submitted."""
CHECKED_RECORDS = 2000
CHECKED_OPTION_CHARACTERS = 5000
_LISTED = 3


class Line(BaseModel):
    text: str
    fault: bool = False


class Findings(BaseModel):
    lines: list[Line] = []
    field: str | None = None
    """The control that has to change before the form can be submitted."""

    @classmethod
    def of_fault(cls, message: str, field: str | None) -> "Findings":
        return cls(lines=[Line(text=message, fault=True)], field=field)


def field_at_fault(error: Exception) -> str | None:
    """The form control that an error is about, where it is one alone."""
    code = getattr(error, "code", None)
    return getattr(error, "field", "region" if code == "bad_region" else None)


def inspect(source: str | bytes, options: Options, settings: ServerSettings) -> Findings:
    try:
        records = read(
            source,
            max_residues=settings.max_residues,
            allow_nucleotides=options.allow_nucleotides,
            max_bytes=CHECKED_BYTES,
            max_records=settings.max_records,
        )
    except InputError as error:
        if error.code == "too_large":
            return Findings()
        return Findings.of_fault(error.message, "sequence" if isinstance(source, str) else "file")
    if len(records) > CHECKED_RECORDS:
        return Findings(lines=[Line(text=f"{counted(len(records), 'sequence')}.")])

    faults: list[Line] = []
    notes: list[Line] = []
    usable = residues = cysteines = 0
    field = None
    for record in records:
        name = f"{record.id[:40]}: " if len(records) > 1 else ""
        if isinstance(record, Refusal):
            faults.append(Line(text=name + record.error.message, fault=True))
            field = "sequence" if isinstance(source, str) else "file"
            continue
        try:
            stretch = build_query(record.sequence, options).sequence
        except InputError as error:
            faults.append(Line(text=name + error.message, fault=True))
            field = field_at_fault(error)
            continue
        usable += 1
        residues += len(stretch)
        cysteines += stretch.count("C")
        notes += [Line(text=name + note) for note in record.notes]

    lines = [*faults, *notes]
    if len(lines) > _LISTED:
        lines[_LISTED:] = [Line(text=f"And {len(lines) - _LISTED:,} more.")]
    if not usable:
        return Findings(lines=lines, field=field)
    counts = f"{counted(residues, 'residue')} and {counted(cysteines, 'cysteine')}"
    where = " in the region {}-{}".format(*options.region) if options.region else ""
    left_out = f" {len(faults):,} more cannot be used:" if faults else ""
    total = Line(text=f"{counted(usable, 'sequence')}, with {counts}{where}.{left_out}")
    return Findings(lines=[total, *lines])
