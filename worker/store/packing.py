"""Records and results as they are stored: compressed JSON."""

import zlib

from pydantic import TypeAdapter

from dislocate.protein import Protein
from dislocate.result import Refusal, Result

_RECORDS = TypeAdapter(list[Protein | Refusal])
_OUTCOME: TypeAdapter[Result | Refusal] = TypeAdapter(Result | Refusal)


def pack_records(records: list[Protein | Refusal]) -> bytes:
    return zlib.compress(_RECORDS.dump_json(records, exclude_defaults=True), 1)


def unpack_records(body: bytes) -> list[Protein | Refusal]:
    return _RECORDS.validate_json(zlib.decompress(body))


def pack_outcome(outcome: Result | Refusal) -> bytes:
    return zlib.compress(_OUTCOME.dump_json(outcome))


def unpack_outcome(body: bytes) -> Result | Refusal:
    return _OUTCOME.validate_json(zlib.decompress(body))
