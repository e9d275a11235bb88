"""The whole result, as one JSON document or as a line for each record."""

from collections.abc import Iterable, Iterator

from dislocate.outputs.selection import Selection
from dislocate.result import Refusal


def write(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    yield '{"results": ['
    for index, record in enumerate(records):
        yield (",\n" if index else "\n") + _dumped(record)
    yield "\n]}\n"


def write_lines(records: Iterable[Selection | Refusal]) -> Iterator[str]:
    for record in records:
        yield _dumped(record) + "\n"


def _dumped(record: Selection | Refusal) -> str:
    return (record if isinstance(record, Refusal) else record.result).model_dump_json()
