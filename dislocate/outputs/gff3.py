"""GFF3, with the feature name that UniProt's own GFF files use."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from dislocate.outputs.names import UniqueNames
from dislocate.outputs.selection import Selection
from dislocate.result import Refusal

_ID_CHARACTERS = ".:^*$!_?|-"
"""The specification also allows `+` and `@` unescaped, but they would start a formula."""


def write(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    yield "##gff-version 3\n"
    unique, serial = UniqueNames(), 0
    for record in records:
        if isinstance(record, Refusal):
            continue
        result = record.result
        name = quote(unique(result.id), safe=_ID_CHARACTERS).replace("~", "%7E")
        if name.startswith("-"):
            name = "%2D" + name[1:]
        lines = []
        if (last := result.number(len(result.sequence))) > 0:
            lines.append(f"##sequence-region {name} {max(result.first_residue, 1)} {last}\n")
        for a, b, bond in record.numbered():
            serial += 1
            score = "." if bond.probability is None else f"{bond.probability:g}"
            note = quote(record.claim(bond), safe=" ")
            attributes = f"ID=bond{serial};Note={note};method={record.prediction.method}"
            lines.append(
                f"{name}\tdislocate\tDisulfide bond\t{a}\t{b}\t{score}\t.\t.\t{attributes}\n"
            )
        yield "".join(lines)
