"""A Jalview features file. Jalview joins the two ends of a feature of this type."""

from collections.abc import Iterable, Iterator

from dislocate.outputs.names import UniqueNames, printable
from dislocate.outputs.selection import Selection
from dislocate.result import Refusal

_TYPE = "disulfide bond"
_COLOUR = "d9a400"


def write(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    yield f"{_TYPE}\t{_COLOUR}\n"
    unique = UniqueNames()
    for record in records:
        if isinstance(record, Refusal):
            continue
        name = unique(printable(record.result.id))
        lines = []
        for a, b, bond in record.numbered():
            description = f"dislocate {record.prediction.method}: {record.claim(bond)}"
            score = "" if bond.probability is None else f"\t{bond.probability:g}"
            lines.append(f"{description}\t{name}\t-1\t{a}\t{b}\t{_TYPE}{score}\n")
        yield "".join(lines)
